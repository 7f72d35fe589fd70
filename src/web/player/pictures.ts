// A picture for each scene. Its clouds, ridges, waves and rain all come from one field of Sough's noise.

import { make } from "./dom.js";
import type { Engine } from "./wasm.js";

const [WIDTH, HEIGHT, SIZE] = [480, 270, 192];

type Ridge = "hills" | "peaks" | "trees" | "roofs" | "water";

interface Look {
  /** At the top, and at the horizon. */
  sky: [string, string];
  /** Their color as red, green and blue, and how much of the sky they cover. */
  clouds: [string, number];
  land: string;
  /** From the farthest to the nearest. */
  ridges: Ridge[];
  /** The sun, the moon or a fire: its color, and its place as shares of the picture. */
  light?: [string, number, number];
  hasRain?: true;
}

const LOOKS: Record<string, Look> = {
  weather: {
    sky: ["#3d4f68", "#e3c9a0"],
    clouds: ["34 42 58", 0.75],
    land: "#1f3a34",
    ridges: ["hills", "hills", "hills"],
    hasRain: true,
  },
  forest: {
    sky: ["#7fb0a8", "#f2e8bd"],
    clouds: ["255 255 245", 0.3],
    land: "#123626",
    ridges: ["trees", "trees", "trees"],
    light: ["#fff6d0", 0.7, 0.3],
  },
  seaside: {
    sky: ["#4f93bf", "#f6e3c4"],
    clouds: ["255 255 255", 0.45],
    land: "#14566e",
    ridges: ["water"],
    light: ["#fffbe6", 0.25, 0.34],
  },
  "rainy-fireside": {
    sky: ["#171c2c", "#41394b"],
    clouds: ["12 14 24", 0.6],
    land: "#130f14",
    ridges: ["hills", "trees"],
    light: ["#ff9a3c", 0.5, 0.86],
    hasRain: true,
  },
  "pond-at-night": {
    sky: ["#0d1a36", "#3b5f80"],
    clouds: ["150 175 205", 0.25],
    land: "#081a22",
    ridges: ["trees", "water"],
    light: ["#e9f1ff", 0.72, 0.2],
  },
  campsite: {
    sky: ["#24244d", "#d9825b"],
    clouds: ["70 45 80", 0.4],
    land: "#14121f",
    ridges: ["peaks", "trees", "hills"],
    light: ["#ffb347", 0.32, 0.88],
  },
  harbor: {
    sky: ["#6d8799", "#ecd9c6"],
    clouds: ["235 238 240", 0.6],
    land: "#27475a",
    ridges: ["roofs", "water"],
  },
  "city-window": {
    sky: ["#22263f", "#a5697a"],
    clouds: ["40 36 62", 0.5],
    land: "#10121f",
    ridges: ["roofs", "roofs", "roofs"],
    hasRain: true,
  },
  "mountain-hut": {
    sky: ["#5a7597", "#e6edf5"],
    clouds: ["245 248 255", 0.55],
    land: "#27374f",
    ridges: ["peaks", "peaks", "trees"],
  },
  garden: {
    sky: ["#6fb1d6", "#f9f0cf"],
    clouds: ["255 255 255", 0.4],
    land: "#2e6134",
    ridges: ["hills", "trees", "hills"],
    light: ["#fffbe0", 0.8, 0.2],
  },
};

/** From -1 to 1, at any place in the field's points. It is mirrored at the field's edges. */
type Noise = (x: number, y: number) => number;

function noiseOf(points: Uint8Array): Noise {
  const fold = (at: number): number =>
    SIZE - 1 - Math.abs((Math.floor(at) % (2 * SIZE - 2)) - SIZE + 1);
  const point = (x: number, y: number): number =>
    (points[fold(y) * SIZE + fold(x)] ?? 0) / 127.5 - 1;
  return (x, y) => point(x, y) + (point(x + 1, y) - point(x, y)) * (x % 1);
}

/** How far each kind of ridge rises at `x`, in pixels. `row` tells one ridge from another. */
const RISES: Record<Ridge, (noise: Noise, x: number, row: number) => number> = {
  hills: (noise, x, row) => 42 * noise(x / 7, row),
  peaks: (noise, x, row) => 72 - 130 * Math.abs(noise(x / 4.5, row)),
  trees: (noise, x, row) => {
    const place = x / 15 + 2 * noise(x / 2, row + 9);
    return (
      26 * noise(x / 7, row) +
      (26 + 24 * noise(31 * Math.floor(place + 9), row)) *
        (1 - 2 * Math.abs(((place + 9) % 1) - 0.5))
    );
  },
  roofs: (noise, x, row) => 22 + 85 * noise(23 * Math.floor(x / 26 + row / 7), row),
  water: () => 0,
};

/** Stretches a layer over `top` to `bottom`, whose opacity at each of its points `amount` gives. */
function veil(
  paint: CanvasRenderingContext2D,
  color: string,
  [top, bottom]: [number, number],
  amount: Noise,
): void {
  const [layer, image] = [make("canvas", { width: SIZE, height: SIZE }), new ImageData(SIZE, SIZE)];
  const rgb = color.split(" ").map(Number);
  for (let at = 0; at < SIZE * SIZE; at++) {
    image.data.set(rgb, 4 * at);
    image.data[4 * at + 3] = 255 * amount(at % SIZE, Math.floor(at / SIZE));
  }
  layer.getContext("2d")?.putImageData(image, 0, 0);
  paint.drawImage(layer, 0, top, WIDTH, bottom - top);
}

function glow(
  paint: CanvasRenderingContext2D,
  [color, across, down]: [string, number, number],
): void {
  const [x, y] = [across * WIDTH, down * HEIGHT];
  const light = paint.createRadialGradient(x, y, 0, x, y, 130);
  for (const [stop, alpha] of [
    [0.1, "ff"],
    [0.14, "70"],
    [0.45, "22"],
    [1, "00"],
  ] as const)
    light.addColorStop(stop, color + alpha);
  paint.fillStyle = light;
  paint.fillRect(0, 0, WIDTH, HEIGHT);
}

function draw(
  paint: CanvasRenderingContext2D,
  { sky, clouds, land, ridges, light, hasRain }: Look,
  noise: Noise,
): void {
  const air = paint.createLinearGradient(0, 0, 0, 0.65 * HEIGHT);
  for (const [stop, color] of sky.entries()) air.addColorStop(stop, color);
  paint.fillStyle = air;
  paint.fillRect(0, 0, WIDTH, HEIGHT);
  const isOnLand = light !== undefined && light[2] > 0.5;
  if (light && !isOnLand) glow(paint, light);
  veil(
    paint,
    clouds[0],
    [0, 0.7 * HEIGHT],
    (x, y) => 1.6 * (noise(x / 1.5, y) + clouds[1] - 0.45) * (1 - y / SIZE),
  );
  for (const [place, ridge] of ridges.entries()) {
    const [base, outline] = [
      HEIGHT * (ridge === "water" ? 0.62 : 0.6 + 0.16 * place),
      new Path2D(`M0 ${HEIGHT}`),
    ];
    for (let x = 0; x <= WIDTH; x++)
      outline.lineTo(x, base - RISES[ridge](noise, x, 37 + 53 * place));
    outline.lineTo(WIDTH, HEIGHT);
    // The air pales what is far away.
    for (const [color, alpha] of [
      [sky[1], 1],
      [land, 0.3 + (0.7 * (place + 1)) / ridges.length],
    ] as const) {
      [paint.fillStyle, paint.globalAlpha] = [color, alpha];
      paint.fill(outline);
    }
    if (ridge === "water")
      veil(
        paint,
        clouds[0],
        [base, HEIGHT],
        (x, y) => (noise(x, 9 * y ** 0.85) + 0.1) * (0.8 - y / SIZE / 2),
      );
  }
  if (light && isOnLand) glow(paint, light);
  paint.strokeStyle = "#ffffff30";
  for (let drop = 0; hasRain && drop < 150; drop++) {
    const [x, y] = [
      ((noise(drop * 7, drop) + 1) * 5003) % WIDTH,
      ((noise(drop, drop * 11) + 1) * 3001) % HEIGHT,
    ];
    paint.stroke(new Path2D(`M${x} ${y}l-5 18`));
  }
}

/** Only scenes have one. It is painted once the page has shown. */
export function picture(id: string, engine: Engine): HTMLCanvasElement | undefined {
  const look = LOOKS[id];
  if (!look) return undefined;
  const canvas = make("canvas", { width: WIDTH, height: HEIGHT });
  setTimeout(() => {
    const [paint, seed] = [canvas.getContext("2d"), 1 + Object.keys(LOOKS).indexOf(id)];
    if (paint) draw(paint, look, noiseOf(engine.ask({ do: "field", seed, size: SIZE })));
  });
  return canvas;
}
