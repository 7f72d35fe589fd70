// The sounds of the mix, each with its level and its sliders.

import { find, iconButton, make } from "./dom.js";
import { icon } from "./icons.js";
import { type Catalog, LEVEL, type Mix, type Part, type Sound } from "./mix.js";
import { Sheet } from "./sheet.js";
import { slider } from "./slider.js";

export interface MixActions {
  /** A slider has changed this part. */
  changed(part: Part): void;
  remove(sound: Sound): void;
}

/** Whether its sliders are what it is chosen for. */
export function leadsWithSliders({ id, category }: Sound): boolean {
  return id === "custom" || category === "Scenes";
}

function controls(part: Part, sound: Sound, actions: MixActions): HTMLElement[] {
  const level = slider(
    { label: "Level", unit: "dB", ...LEVEL, initial: part.level },
    `Level of ${sound.name}`,
    (value) => {
      part.level = value;
      actions.changed(part);
    },
  );
  const knobs = sound.knobs.map((knob) =>
    slider(
      { ...knob, initial: part.knobs[knob.key] ?? knob.initial },
      `${knob.label} of ${sound.name}`,
      (value) => {
        part.knobs[knob.key] = value;
        actions.changed(part);
      },
    ),
  );
  if (leadsWithSliders(sound)) return [...knobs, level];
  const about = make("p", {}, sound.description);
  return knobs.length > 0
    ? [level, make("details", {}, make("summary", {}, "Adjust"), about, ...knobs)]
    : [level];
}

function row(part: Part, sound: Sound, actions: MixActions): HTMLElement {
  const body = make("div", {}, ...controls(part, sound, actions));
  const reset = make("button", { type: "button", className: "plain" }, "Reset");
  reset.setAttribute("aria-label", `Reset ${sound.name}`);
  reset.onclick = () => {
    const wasOpen = body.querySelector("details")?.open ?? false;
    Object.assign(part, { level: sound.level, knobs: {} });
    body.replaceChildren(...controls(part, sound, actions));
    body.querySelector("details")?.toggleAttribute("open", wasOpen);
    actions.changed(part);
  };
  const remove = iconButton("close", `Remove ${sound.name}`, () => actions.remove(sound));
  return make(
    "li",
    {},
    make("header", {}, icon(sound.id, sound.category), make("h3", {}, sound.name), reset, remove),
    body,
  );
}

export class MixView {
  readonly sheet = new Sheet();
  /** Kept for as long as their parts are, so that the focus and open details stay. */
  private rows = new Map<Part, HTMLElement>();

  constructor(
    private readonly catalog: Catalog,
    private readonly actions: MixActions,
  ) {}

  /** Brings the focus to a sound's first slider. */
  adjust({ id }: Sound): void {
    const first = [...this.rows].find(([part]) => part.id === id)?.[1].querySelector("input");
    if (first) this.sheet.lead(first);
  }

  show(mix: Mix): void {
    const count = mix.parts.length;
    if (count === 0) this.sheet.setOpen(false);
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
