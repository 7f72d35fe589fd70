// The sounds to choose from, by category, and their search.

import { find, make } from "./dom.js";
import { icon } from "./icons.js";
import type { Catalog, Mix, Sound } from "./mix.js";

/** These lead, since people come here to sleep or work. */
const CATEGORIES = [
  "Scenes",
  "Nature",
  "Sleep and masking",
  "Colors",
  "Machines and rooms",
  "Drones and pads",
];

/** The colors that people ask for lead their category. The engine has put the others in order. */
const FEATURED = ["brown", "pink", "white", "custom"];

/** A card has no room for the credit. The mix shows it, and so does the page of credits. */
const CREDIT = / From a recording by .*/;

function rank({ id }: Sound): number {
  return FEATURED.includes(id) ? FEATURED.indexOf(id) : FEATURED.length;
}

/** The IDs of the sounds that these words find, the best first. */
export type Search = (words: string) => string[];

export class SoundsView {
  private readonly buttons = new Map<Sound, HTMLButtonElement>();
  /** The grid that each stands in while nothing is searched for. */
  private readonly homes = new Map<HTMLButtonElement, HTMLElement>();
  private readonly results = make("div", { className: "grid" });
  private readonly sections: HTMLElement[] = [];

  constructor(
    catalog: Catalog,
    toggle: (sound: Sound) => void,
    private readonly search: Search,
  ) {
    const sounds = [...catalog.values()].sort((a, b) => rank(a) - rank(b));
    for (const category of new Set([...CATEGORIES, ...sounds.map((sound) => sound.category)])) {
      const grid = make("div", { className: "grid" });
      for (const sound of sounds.filter((sound) => sound.category === category)) {
        const button = make(
          "button",
          { type: "button", onclick: () => toggle(sound) },
          make("strong", {}, icon(sound.id, category), sound.name),
          " ",
          make("span", {}, sound.description.replace(CREDIT, "")),
        );
        button.dataset.sound = sound.id;
        this.buttons.set(sound, button);
        this.homes.set(button, grid);
      }
      const heading = make("h3", { tabIndex: -1 }, category);
      const onclick = (): void => {
        heading.scrollIntoView();
        heading.focus();
      };
      find("categories").append(make("button", { type: "button", onclick }, category));
      this.sections.push(make("section", {}, heading, grid));
    }
    find("sounds").replaceChildren(this.results, ...this.sections);
    const field = find<HTMLInputElement>("search");
    field.oninput = () => this.filter(field.value.trim());
    this.filter(field.value.trim());
  }

  show(mix: Mix): void {
    for (const [sound, button] of this.buttons) {
      button.setAttribute("aria-pressed", `${mix.parts.some(({ id }) => id === sound.id)}`);
    }
  }

  /** What is found stands in one list, in the order of its rank. */
  private filter(words: string): void {
    const ids = words ? this.search(words) : [];
    for (const [button, home] of this.homes) home.append(button);
    const all = [...this.buttons];
    this.results.append(...ids.flatMap((id) => all.find(([sound]) => sound.id === id)?.[1] ?? []));
    for (const part of [find("categories"), ...this.sections]) part.hidden = words !== "";
    this.results.hidden = words === "";
    find("no-match").textContent = words && ids.length === 0 ? "No sound matches that." : "";
  }
}
