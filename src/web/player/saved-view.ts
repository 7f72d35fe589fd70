// The list of saved mixes, and the history under it.

import { find, iconButton, make } from "./dom.js";
import { deleteMix, type Entry, history, restore } from "./library.js";
import { attempt, offerUndo } from "./notice.js";
import { saved } from "./storage.js";

export interface SavedActions {
  open(text: string): void;
  titleOf(text: string): string;
}

export function showSaved(actions: SavedActions): void {
  const opener = (text: string, ...words: (string | Node)[]): HTMLElement =>
    make("button", { type: "button", onclick: () => actions.open(text) }, ...words);
  const bringBack = (entry: Entry): void => {
    attempt("It cannot be restored", () => restore(entry));
    showSaved(actions);
    find("saved-title").focus();
  };
  const item = ({ name, text }: { name: string; text: string }): HTMLElement => {
    const remove = (): void => {
      const entry = deleteMix(name);
      showSaved(actions);
      offerUndo(`“${name}” is deleted.`, () => bringBack(entry));
    };
    return make(
      "li",
      {},
      opener(text, name),
      iconButton("close", `Delete ${name}`, () => attempt("It cannot be deleted", remove)),
    );
  };
  const past = (entry: Entry): HTMLElement => {
    const when = entry.time.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const title = entry.name ?? actions.titleOf(entry.text);
    const line = make(
      "li",
      {},
      opener(entry.text, title, " ", make("small", {}, entry.name ? `Deleted ${when}` : when)),
    );
    if (entry.name === undefined) return line;
    line
      .appendChild(
        make(
          "button",
          { type: "button", className: "plain", onclick: () => bringBack(entry) },
          "Restore",
        ),
      )
      .setAttribute("aria-label", `Restore ${title}`);
    return line;
  };
  const [mixes, entries] = [saved.all(), history()];
  find("saved-list").replaceChildren(...mixes.map(item));
  find("history-list").replaceChildren(...entries.map(past));
  find("history").hidden = entries.length === 0;
  find("saved").hidden = mixes.length + entries.length === 0;
}
