// The sounds to choose from, on their shelves, and their search.

import { find, iconButton, make } from "./dom.js";
import { icon } from "./icons.js";
import { type Catalog, type Mix, OWN, type Sound } from "./mix.js";
import { picture } from "./pictures.js";
import type { Engine } from "./wasm.js";

/** After the scenes come the best of each kind. Their older twins and the technical sounds are under "More". */
const SHELVES: Record<string, string> = {
  Nature:
    "downpour light-rain thunderstorm tent-taps ocean brook hearth gale dawn-chorus summer-night wind-chimes far-whale",
  Noise: "brown pink white custom",
  Indoors: "fan railway aircraft-cabin womb record-crackle slow-breathing",
};

/** A card has no room for a credit, which the mix shows, and the player has no keys. */
const CREDIT = / (From a recording by|Key \d+) .*/;

export interface SoundActions {
  tap(sound: Sound): void;
  adjust(sound: Sound): void;
  /** Deletes one of the listener's own. */
  forget(sound: Sound): void;
}

export class SoundsView {
  private readonly cards = new Map<string, HTMLElement>();
  private readonly field = find<HTMLInputElement>("search");
  /** The grid of each shelf. */
  private readonly grids = new Map<string, HTMLElement>();

  constructor(
    private readonly catalog: Catalog,
    private readonly engine: Engine,
    private readonly actions: SoundActions,
  ) {
    for (const section of find("shelves").children) {
      const heading = section.querySelector("h3, summary") as HTMLElement;
      const name = section.getAttribute("data-shelf") ?? "";
      this.grids.set(name, section.appendChild(make("div", { className: "grid" })));
      const onclick = (): void => {
        if (section instanceof HTMLDetailsElement) section.open = true;
        heading.scrollIntoView();
        heading.focus();
      };
      find("categories").append(make("button", { type: "button", onclick }, name));
    }
    this.field.oninput = () => this.arrange();
  }

  private card(sound: Sound): HTMLElement {
    const { id, name, category, description } = sound;
    const art = picture(id, this.engine);
    const title = make("strong", {}, ...(art ? [] : [icon(id, category)]), name);
    const about = make("span", {}, description.replace(CREDIT, ""));
    const button = make(
      "button",
      { type: "button", onclick: () => this.actions.tap(sound) },
      art ?? "",
      title,
      " ",
      about,
    );
    button.dataset.sound = id;
    const card = make(
      "div",
      { className: art ? "card pictured" : "card" },
      button,
      iconButton("adjust", `Adjust ${name}`, () => this.actions.adjust(sound)),
    );
    if (id.startsWith(OWN))
      card.append(iconButton("close", `Delete ${name}`, () => this.actions.forget(sound)));
    this.cards.set(id, card);
    return card;
  }

  private idsOn(shelf: string): string[] {
    const shelfOf = ({ id, category }: Sound): string => {
      if (id.startsWith(OWN)) return "Yours";
      if (category === "Scenes") return category;
      return Object.keys(SHELVES).find((name) => SHELVES[name]?.split(" ").includes(id)) ?? "More";
    };
    const sounds = [...this.catalog.values()].filter((sound) => shelfOf(sound) === shelf);
    const categories = [
      "Nature",
      "Sleep and masking",
      "Machines and rooms",
      "Drones and pads",
      "Colors",
    ];
    sounds.sort((a, b) => categories.indexOf(a.category) - categories.indexOf(b.category));
    return SHELVES[shelf]?.split(" ") ?? sounds.map(({ id }) => id);
  }

  /** Puts each card on its shelf, or what the search finds in one list, in the order of its rank. */
  arrange(): void {
    const words = this.field.value.trim();
    const fill = (grid: HTMLElement, ids: string[]): void => {
      const sounds = ids.flatMap((id) => this.catalog.get(id) ?? []);
      const cards = sounds.map((sound) => this.cards.get(sound.id) ?? this.card(sound));
      // A card that is moved loses the focus.
      if (
        cards.length !== grid.children.length ||
        cards.some((card, at) => card !== grid.children[at])
      )
        grid.replaceChildren(...cards);
    };
    fill(find("results"), words ? this.engine.askFor({ do: "search", words }) : []);
    if (!words) for (const [shelf, grid] of this.grids) fill(grid, this.idsOn(shelf));
    find("categories").hidden = find("shelves").hidden = words !== "";
    find("no-match").textContent =
      words && find("results").children.length === 0 ? "No sound matches that." : "";
  }

  show(mix: Mix): void {
    for (const [sound, card] of this.cards) {
      card.firstElementChild?.setAttribute(
        "aria-pressed",
        `${mix.parts.some(({ id }) => id === sound)}`,
      );
    }
  }
}
