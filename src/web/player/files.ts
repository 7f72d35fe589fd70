// Files that go out of the page and come into it: downloads, and the one that holds all mixes.

import { saveBeside } from "./library.js";
import type { Catalog, OwnSound } from "./mix.js";
import { type OwnSounds, storedSounds } from "./own-sounds.js";
import { saved } from "./storage.js";

const MAX_BYTES = 20_000_000;

/** Every later version must read this. */
interface Collection {
  sough: 1;
  mixes: { name: string; text: string }[];
  sounds: OwnSound[];
}

export function download(file: Blob, name: string, extension: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  // Many scripts write their vowels as marks, and some need joiners.
  const stem = name.replace(/[^\p{L}\p{M}\p{N}\p{Join_Control}]+/gu, "-").replace(/^-|-$/g, "");
  link.download = `${stem || "mix"}.${extension}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function downloadMixes(): void {
  const all: Collection = { sough: 1, mixes: saved.all(), sounds: storedSounds() };
  download(
    new Blob([JSON.stringify(all, null, 1)], { type: "application/json" }),
    "sough mixes",
    "json",
  );
}

async function read(file: File): Promise<Collection> {
  const all = file.size < MAX_BYTES && (await new Response(file).json().catch(() => undefined));
  if (all?.sough > 1) throw new Error("it needs a newer version of this page");
  const isMix = (mix?: Record<string, unknown>): boolean =>
    typeof mix?.name === "string" && typeof mix.text === "string";
  const hasLists = Array.isArray(all?.mixes) && Array.isArray(all.sounds);
  if (all?.sough === 1 && hasLists && all.mixes.every(isMix)) return all;
  throw new Error("it is not a file of mixes that this page has saved");
}

/** Adds a file's mixes to those that are saved, and returns how many it has. It replaces none. */
export async function loadMixes(file: File, catalog: Catalog, own: OwnSounds): Promise<number> {
  const { mixes, sounds } = await read(file);
  for (const sound of sounds.filter(({ id }) => !catalog.has(id))) own.add(sound);
  // One that cannot be played here is kept all the same, and says why when it is opened.
  for (const { name, text } of mixes) saveBeside(name, text);
  return mixes.length;
}
