// The list of saved mixes.

import { find, iconButton, make, notify } from "./dom.js";
import { deleteMix, savedMixes, saveMix } from "./storage.js";

export function showSaved(open: (text: string) => void): void {
  const item = ({ name, text }: { name: string; text: string }): HTMLElement => {
    const restore = (): void => {
      saveMix(name, text);
      showSaved(open);
    };
    const remove = iconButton("close", `Delete ${name}`, () => {
      deleteMix(name);
      showSaved(open);
      notify(`“${name}” is deleted.`, { label: "Undo", run: restore });
      find("notice").querySelector("button")?.focus();
    });
    return make(
      "li",
      {},
      make("button", { type: "button", onclick: () => open(text) }, name),
      remove,
    );
  };
  const items = savedMixes().map(item);
  find("saved-list").replaceChildren(...items);
  find("saved").hidden = items.length === 0;
}
