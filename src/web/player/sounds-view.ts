// The sounds to choose from, by category, and their search.

import { find, make } from "./dom.js";
import { icon } from "./icons.js";
import type { Catalog, Mix, Sound } from "./mix.js";

/** These lead, since people come here to sleep or work. */
const CATEGORIES = [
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

export class SoundsView {
  private readonly buttons = new Map<Sound, HTMLButtonElement>();
  private readonly sections: HTMLElement[] = [];

  constructor(catalog: Catalog, toggle: (sound: Sound) => void) {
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
        this.buttons.set(sound, grid.appendChild(button));
      }
      const heading = make("h3", { tabIndex: -1 }, category);
      const onclick = (): void => {
        heading.scrollIntoView();
        heading.focus();
      };
      find("categories").append(make("button", { type: "button", onclick }, category));
      this.sections.push(make("section", {}, heading, grid));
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
    find("categories").hidden = words.length > 0;
    const isEmpty = this.sections.every((section) => section.hidden);
    find("no-match").textContent = isEmpty ? "No sound matches that." : "";
  }
}
