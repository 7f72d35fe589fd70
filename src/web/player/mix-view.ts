// The sounds of the mix, each with its level and its sliders.

import { find, iconButton, make } from "./dom.js";
import { type Catalog, type Knob, LEVEL, type Mix, type Part, type Sound } from "./mix.js";

export interface MixActions {
  /** A slider has changed its part. */
  changed(): void;
  remove(sound: Sound): void;
}

/** With more sliders than this, they stand upright side by side. */
const MOST_IN_A_LIST = 4;

function slider(knob: Omit<Knob, "key">, name: string, set: (value: number) => void): HTMLElement {
  const { label, unit, min, max, initial } = knob;
  const input = make("input", {
    type: "range",
    min: `${min}`,
    max: `${max}`,
    step: unit ? "0.5" : "0.01",
  });
  input.value = `${initial}`;
  input.setAttribute("aria-label", `${label} of ${name}`);
  const show = (): void => {
    const value = input.valueAsNumber;
    input.setAttribute("aria-valuetext", unit ? `${value} ${unit}` : `${Math.round(100 * value)}%`);
    input.style.setProperty("--share", `${(100 * (value - min)) / (max - min)}%`);
  };
  input.oninput = () => {
    show();
    set(input.valueAsNumber);
  };
  show();
  return make("label", { className: "slider" }, make("span", {}, label), input);
}

function row(part: Part, sound: Sound, actions: MixActions): HTMLElement {
  const level = slider(
    { label: "Level", unit: "dB", ...LEVEL, initial: part.level },
    sound.name,
    (value) => {
      part.level = value;
      actions.changed();
    },
  );
  const knobs = sound.knobs.map((knob) =>
    slider({ ...knob, initial: part.knobs[knob.key] ?? knob.initial }, sound.name, (value) => {
      part.knobs[knob.key] = value;
      actions.changed();
    }),
  );
  const remove = iconButton("close", `Remove ${sound.name}`, () => actions.remove(sound));
  const item = make("li", {}, make("header", {}, make("h3", {}, sound.name), remove), level);
  if (knobs.length > MOST_IN_A_LIST) {
    item.append(make("div", { className: "bands" }, ...knobs));
  } else if (knobs.length > 0) {
    item.append(make("details", {}, make("summary", {}, "Adjust"), ...knobs));
  }
  return item;
}

export class MixView {
  /** Kept for as long as their parts are, so that the focus and open details stay. */
  private rows = new Map<Part, HTMLElement>();

  constructor(
    private readonly catalog: Catalog,
    private readonly actions: MixActions,
  ) {}

  show(mix: Mix): void {
    for (const [part, item] of this.rows) {
      if (mix.parts.includes(part)) continue;
      if (item.contains(document.activeElement)) find("mix-title").focus();
      item.remove();
      this.rows.delete(part);
    }
    for (const part of mix.parts) {
      const sound = this.catalog.get(part.id);
      if (!sound || this.rows.has(part)) continue;
      this.rows.set(part, find("parts").appendChild(row(part, sound, this.actions)));
    }
    find("mix").classList.toggle("empty", mix.parts.length === 0);
  }
}
