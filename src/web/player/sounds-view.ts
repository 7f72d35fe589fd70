// The sounds to choose from, by category, and their search.

import { find, make } from "./dom.js";
import type { Catalog, Mix, Sound } from "./mix.js";

/** These lead, since people come here to sleep or work. */
const CATEGORIES = [
  "Nature",
  "Sleep and masking",
  "Colors",
  "Machines and rooms",
  "Drones and pads",
];

export class SoundsView {
  private readonly buttons = new Map<Sound, HTMLButtonElement>();
  private readonly sections: HTMLElement[] = [];

  constructor(catalog: Catalog, toggle: (sound: Sound) => void) {
    const sounds = [...catalog.values()];
    for (const category of new Set([...CATEGORIES, ...sounds.map((sound) => sound.category)])) {
      const grid = make("div", { className: "grid" });
      for (const sound of sounds.filter((sound) => sound.category === category)) {
        const words = [make("strong", {}, sound.name), " ", make("span", {}, sound.description)];
        const button = make("button", { type: "button" }, ...words);
        button.onclick = () => {
          // The mix above grows, and Safari would let the list move under the finger.
          const top = button.getBoundingClientRect().top;
          toggle(sound);
          scrollBy(0, button.getBoundingClientRect().top - top);
        };
        button.dataset.sound = sound.id;
        this.buttons.set(sound, grid.appendChild(button));
      }
      this.sections.push(make("section", {}, make("h3", {}, category), grid));
    }
    find("sounds").replaceChildren(...this.sections);
    const search = find<HTMLInputElement>("search");
    search.oninput = () => this.filter(search.value);
    this.filter(search.value);
  }

  show(mix: Mix): void {
    for (const [sound, button] of this.buttons) {
      button.setAttribute("aria-pressed", `${mix.parts.some(({ id }) => id === sound.id)}`);
    }
  }

  private filter(query: string): void {
    const words = query.toLowerCase().split(/\s+/).filter(Boolean);
    const has = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
    for (const [{ name, category, description }, button] of this.buttons) {
      button.hidden = !has(`${name} ${category} ${description}`);
      button.classList.toggle("lesser", !has(name));
    }
    for (const section of this.sections)
      section.hidden = !section.querySelector("button:not([hidden])");
    const isEmpty = this.sections.every((section) => section.hidden);
    find("no-match").textContent = isEmpty ? "No sound matches that." : "";
  }
}
