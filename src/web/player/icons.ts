// A small line drawing for each sound, so that the eye finds it without reading.

const SVG = "http://www.w3.org/2000/svg";
const CLOUD = "M7 14a4 4 0 0 1-.4-8a5.5 5.5 0 0 1 10.5 1a3.5 3.5 0 0 1 0 7";
const RIPPLE = "q2.5-3 5 0t5 0t5 0t5 0";

/** Each path, on a grid of 24, by the sounds that it stands for. */
const OF_SOUNDS: Record<string, string> = {
  "downpour light-rain tent-taps drizzle rain tent-rain tin-roof": `${CLOUD}zM8 17l-1 4M12.5 17l-1 4M17 17l-1 4`,
  "weather thunder thunderstorm distant-thunder": `${CLOUD}M13 11l-3 5.5h4L11 22`,
  "seaside gulls ocean surf lakeshore night-swell": `M2 7${RIPPLE}M2 12${RIPPLE}M2 17${RIPPLE}`,
  "brook stream waterfall cave": "M12 3q6.5 7.5 6.5 11.5a6.5 6.5 0 0 1-13 0Q5.5 10.5 12 3z",
  "rainy-fireside campsite hearth campfire bonfire fire":
    "M12 2c1 5 7 7 7 13a7 6.5 0 0 1-14 0q0-3 2.5-5.5q.5 2.5 2.5 3Q8.5 6 12 2z",
  "gale wind fan aeolian-harp":
    "M3 8h8a2.5 2.5 0 1 0-2.3-3.5M3 12h15a3 3 0 1 0-2.8-4M3 16h10a2.5 2.5 0 1 1-2.3 3.5",
  "mountain-hut blizzard": "M12 2v20M3.3 7l17.4 10M3.3 17l17.4-10M9 4l3 2.5L15 4M9 20l3-2.5l3 2.5",
  "forest trees woodland dawn-chorus owl": "M12 2l5 7h-2.5l5 8h-15l5-8H7zM12 17v5",
  "pond-at-night frogs summer-night crickets frog-pond":
    "M3 21h18M12 21q0-11 4-17M8 21q0-7-4-11M16 21q0-5 5-9",
  "beehive swarm": "M12 3l8 4.5v9L12 21l-8-4.5v-9zM12 8.5l3 1.75v3.5l-3 1.75l-3-1.75v-3.5z",
  "harbor moored-boat": "M3 17h18l-3 4H6zM11 17V3l8 11h-8",
  underwater: "M9 11a5 5 0 1 0 .01 0M17 6a3 3 0 1 0 .01 0M10 3a1.5 1.5 0 1 0 .01 0",
  womb: "M12 20L4.5 12.5A4.7 4.7 0 0 1 12 7a4.7 4.7 0 0 1 7.5 5.5z",
  "railway train sleeper-car":
    "M8 3h8q3 0 3 3v11H5V6q0-3 3-3zM5 11h14M8 14h1M15 14h1M9 17l-3 4M15 17l3 4",
  "aircraft-cabin helicopter": "M12 2v18M3 15l9-7l9 7M8.5 21.5L12 19l3.5 2.5",
  "city-window city-traffic passing-cars":
    "M2 21h20M5 21V9h5M10 21V3h9v18M13.5 8h2M13.5 12h2M13.5 16h2",
  "record-crackle vinyl tape-hiss": "M12 3a9 9 0 1 0 .01 0M12 9.5a2.5 2.5 0 1 0 .01 0",
  custom: "M5 4v16M12 4v16M19 4v16M2.5 15h5M9.5 8h5M16.5 12h5",
};
const LEAF = "M4 20L15 9M7 17Q3 5 20 4Q19 21 7 17";
const OF_CATEGORIES: Record<string, string> = {
  Scenes: LEAF,
  Nature: LEAF,
  "Sleep and masking": "M10 3.5A8.7 8.7 0 1 0 20.5 14A7.6 7.6 0 0 1 10 3.5z",
  Colors: "M4 10v4M8 6v12M12 3v18M16 8v8M20 10.5v3",
  "Machines and rooms": "M12 3a9 9 0 1 0 .01 0M12 13l4-4.5M7 12h.01M9 8.5h.01M12 7h.01M17 12h.01",
};
const WAVE = "M2 12q5-14 10 0t10 0";

export function icon(id: string, category: string): SVGElement {
  const own = Object.entries(OF_SOUNDS).find(([ids]) => ids.split(" ").includes(id));
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  const path = svg.appendChild(document.createElementNS(SVG, "path"));
  path.setAttribute("d", own?.[1] ?? OF_CATEGORIES[category] ?? WAVE);
  return svg;
}
