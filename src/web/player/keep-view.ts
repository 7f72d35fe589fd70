// The ways to keep a mix: on this device, in a link, as a WAV loop, and in a file with all the others.

import { find, onFile } from "./dom.js";
import { download, downloadMixes, loadMixes } from "./files.js";
import { deleteMix, restore, saveAs, saveBeside } from "./library.js";
import { type Catalog, MAX_NAME_LENGTH, type Mix, title, toText, usedIn } from "./mix.js";
import { attempt, confirmBriefly, notify, offerUndo } from "./notice.js";
import { type OwnSounds, storedSounds } from "./own-sounds.js";
import { inWorker, runTask } from "./task.js";
import type { Request } from "./wasm.js";

export interface Keeping {
  code: ArrayBuffer;
  catalog: Catalog;
  own: OwnSounds;
  mix(): Mix;
  /** Called when what is stored has changed. */
  refresh(): void;
}

/** Safari clears what a site has stored after a week without a visit, unless the site is installed. */
export async function adviseUnlessLasting(lasts?: Promise<boolean>): Promise<void> {
  find("fleeting").hidden =
    (await lasts?.catch(() => false)) || matchMedia("(display-mode: standalone)").matches;
}

export function askToLast(): Promise<void> {
  return adviseUnlessLasting(navigator.storage?.persist?.());
}

function save({ catalog, mix, refresh }: Keeping): void {
  const { name } = mix();
  const replaced = name ? saveAs(name, toText(mix())) : undefined;
  const undo = (): void => {
    deleteMix(name);
    if (replaced) restore(replaced);
    refresh();
  };
  if (replaced)
    offerUndo(`“${name}” is replaced.`, () => void attempt("That cannot be undone", undo));
  else
    confirmBriefly(
      `“${name || saveBeside(title(mix(), catalog), toText(mix()))}” is saved on this device.`,
    );
  refresh();
  void askToLast();
}

async function share(mix: Mix): Promise<void> {
  const link = new URL(`#${toText(mix)}`, location.href).href;
  try {
    await navigator.clipboard.writeText(link);
    if (usedIn(mix, storedSounds()).length === 0) confirmBriefly("The link is copied.");
    else
      notify(
        "The link is copied. Your own sound is not in it, so elsewhere load your file of mixes first.",
      );
  } catch {
    notify(`Copy this link: ${link}`);
  }
}

function exportLoop({ code, catalog, mix }: Keeping): Promise<void> {
  const [seconds, name] = [Number(find<HTMLSelectElement>("length").value), title(mix(), catalog)];
  const requests = usedIn(mix(), storedSounds()).map((sound): Request => ({ do: "add", ...sound }));
  requests.push({ do: "export", mix: mix(), seconds, sampleRate: 48_000 });
  return runTask("The loop could not be made", async (task) => {
    task.step("Making the loop…");
    download(
      new Blob([await inWorker({ code, requests }, task)], { type: "audio/wav" }),
      name,
      "wav",
    );
    confirmBriefly("The loop is ready.");
  });
}

export function offerKeeping(keeping: Keeping): void {
  find<HTMLInputElement>("name").maxLength = MAX_NAME_LENGTH;
  find("save").onsubmit = (event) => {
    event.preventDefault();
    void attempt("The mix cannot be saved", () => save(keeping));
  };
  find("share").onclick = () => void share(keeping.mix());
  find("export").onclick = () => void exportLoop(keeping);
  find("store").onclick = downloadMixes;
  onFile(
    "load",
    (file) =>
      void attempt(`${file.name} cannot be loaded`, async () => {
        const count = await loadMixes(file, keeping.catalog, keeping.own).finally(keeping.refresh);
        confirmBriefly(`${count} ${count === 1 ? "mix is" : "mixes are"} loaded.`);
        void askToLast();
      }),
  );
}
