// The credits and licenses, in a dialog, so that the sound plays on.

import { find, make } from "./dom.js";
import { fetchFile } from "./fetching.js";
import { attempt } from "./notice.js";

/** Each line of a list is a paragraph. A license's lines are joined, so that they fit any screen. */
function paragraphs(text: string): HTMLElement[] {
  return text.split(/\n\s*\n/).flatMap((block) => {
    const lines = /crates\.io\/crates|: recorded by /.test(block) ? block.split("\n") : [block];
    return lines.map((line) =>
      line.startsWith("====") ? make("h3", {}, line.replace(/^=+/, "")) : make("p", {}, line),
    );
  });
}

export function offerCredits(): void {
  find("show-credits").onclick = () =>
    void attempt("The credits cannot be shown", async () => {
      const text = new TextDecoder().decode(await fetchFile("THIRD-PARTY.txt"));
      find("credits-text").replaceChildren(...paragraphs(text));
      find<HTMLDialogElement>("credits").showModal();
    });
}
