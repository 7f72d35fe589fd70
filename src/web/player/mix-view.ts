// The sounds of the mix, each with its level and its sliders.

import { find, iconButton, make } from "./dom.js";
import { icon } from "./icons.js";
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
  const hasBands = sound.knobs.length > MOST_IN_A_LIST;
  const sliders = (): HTMLElement[] =>
    sound.knobs.map((knob) =>
      slider({ ...knob, initial: part.knobs[knob.key] ?? knob.initial }, sound.name, (value) => {
        part.knobs[knob.key] = value;
        actions.changed();
      }),
    );
  const knobs = make("div", { className: hasBands ? "bands" : "" }, ...sliders());
  const reset = make("button", { type: "button", className: "plain" }, "Reset");
  reset.setAttribute("aria-label", `Reset ${sound.name}`);
  reset.onclick = () => {
    part.knobs = {};
    knobs.replaceChildren(...sliders());
    actions.changed();
  };
  const remove = iconButton("close", `Remove ${sound.name}`, () => actions.remove(sound));
  const name = make("h3", {}, sound.name);
  const item = make(
    "li",
    {},
    make("header", {}, icon(sound.id, sound.category), name, remove),
    level,
  );
  if (hasBands) {
    item.append(knobs, reset);
  } else if (sound.knobs.length > 0) {
    const about = make("p", {}, sound.description);
    item.append(make("details", {}, make("summary", {}, "Adjust"), about, knobs, reset));
  }
  return item;
}

export class MixView {
  /** Kept for as long as their parts are, so that the focus and open details stay. */
  private rows = new Map<Part, HTMLElement>();

  constructor(
    private readonly catalog: Catalog,
    private readonly actions: MixActions,
  ) {
    const [sheet, toggle] = [find("mix"), find("mix-toggle")];
    toggle.onclick = () => this.setOpen(!sheet.classList.contains("open"));
    document.addEventListener("keydown", ({ key }) => {
      if (key !== "Escape") return;
      if (sheet.contains(document.activeElement)) toggle.focus();
      this.setOpen(false);
    });
    // What unfolds at the foot of the sheet would stay out of sight.
    const reveal = ({ target }: Event): void => {
      if (target instanceof HTMLDetailsElement && target.open)
        target.scrollIntoView({ block: "nearest" });
    };
    sheet.addEventListener("toggle", reveal, { capture: true });
    // The sheet would hide what is being used.
    for (const type of ["pointerdown", "focusin"]) {
      find("browse").addEventListener(type, () => this.setOpen(false));
    }
  }

  /** Only a narrow screen ever hides the sliders. */
  setOpen(isOpen: boolean): void {
    find("mix").classList.toggle("open", isOpen);
    find("mix-toggle").setAttribute("aria-expanded", `${isOpen}`);
  }

  /** Brings a part's sliders into view if they are what it is chosen for. */
  introduce(part: Part): void {
    const item = this.rows.get(part);
    if (!item?.querySelector(".bands")) return;
    this.setOpen(true);
    item.scrollIntoView({ block: "nearest" });
  }

  show(mix: Mix): void {
    const count = mix.parts.length;
    for (const [part, item] of this.rows) {
      if (mix.parts.includes(part)) continue;
      if (item.contains(document.activeElement)) {
        find(count > 0 ? "mix-title" : "sounds-title").focus({ preventScroll: true });
      }
      item.remove();
      this.rows.delete(part);
    }
    for (const part of mix.parts) {
      const sound = this.catalog.get(part.id);
      if (!sound || this.rows.has(part)) continue;
      this.rows.set(part, find("parts").appendChild(row(part, sound, this.actions)));
    }
    find("mix").classList.toggle("empty", count === 0);
    find("count").textContent = count === 1 ? "1 sound" : `${count} sounds`;
  }
}
