// Saved mixes and their history. Nothing here drops a saved mix: what is deleted or replaced can be restored.

import { MAX_NAME_LENGTH } from "./mix.js";
import { deleted, earlier, saved } from "./storage.js";

const MOST_EARLIER = 50;

export interface Entry {
  key: string;
  time: Date;
  text: string;
  /** That under which it was saved, if it was. */
  name?: string;
}

let lastTime = 0;

function stamp(): string {
  lastTime = Math.max(Date.now(), lastTime + 1);
  return `${lastTime}`;
}

function withName(text: string, name: string): string {
  const fields = text.split("&").filter((field) => !field.startsWith("name="));
  return fields
    .toSpliced(2, 0, ...(name ? [new URLSearchParams({ name }).toString()] : []))
    .join("&");
}

/** The newest first. */
export function history(): Entry[] {
  const entry = ({ name: key, text }: { name: string; text: string }): Entry => {
    const [time, ...words] = key.split(" ");
    return {
      key,
      time: new Date(Number(time)),
      text,
      ...(words.length > 0 && { name: words.join(" ") }),
    };
  };
  return [...earlier.all(), ...deleted.all()].map(entry).sort((a, b) => +b.time - +a.time);
}

/** Keeps a mix that another is about to replace. */
export function remember(text: string): void {
  if (saved.all().some((mix) => mix.text === text)) return;
  const all = earlier.all().reverse();
  earlier.at(stamp()).set(text);
  for (const [place, old] of all.entries()) {
    if (old.text === text || place >= MOST_EARLIER - 1) earlier.at(old.name).remove();
  }
}

/** Returns its entry in the history. */
export function deleteMix(name: string): Entry {
  const [key, text] = [`${stamp()} ${name}`, saved.at(name).get() ?? ""];
  deleted.at(key).setOrThrow(text);
  saved.at(name).remove();
  return { key, time: new Date(), text, name };
}

/** Saves under this very name, and returns the entry of any other mix that had it. */
export function saveAs(name: string, text: string): Entry | undefined {
  const [named, before] = [withName(text, name), saved.at(name).get()];
  const replaced = before === undefined || before === named ? undefined : deleteMix(name);
  saved.at(name).setOrThrow(named);
  return replaced;
}

/** Saves under this name, or under that with a number if another mix has it. Returns the name. */
export function saveBeside(name: string, text: string): string {
  for (let number = 1; ; number++) {
    const suffix = number > 1 ? ` ${number}` : "";
    const free = name.slice(0, MAX_NAME_LENGTH - suffix.length).toWellFormed() + suffix;
    if (withName(saved.at(free).get() ?? text, "") !== withName(text, "")) continue;
    saveAs(free, text);
    return free;
  }
}

/** Brings a deleted mix back, beside any that has its name by now. */
export function restore({ key, name = "", text }: Entry): void {
  saveBeside(name, text);
  deleted.at(key).remove();
}
