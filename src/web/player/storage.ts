// What the browser keeps. A mix is kept as the text of its link. Each thing has a key of its own, so that
// two open tabs cannot lose each other's. Every later version must read these keys.

const PREFIX = "sough.";

/** A browser that refuses storage throws on the very first look at it. */
function attempt<T>(work: (storage: Storage) => T): T | undefined {
  try {
    return work(localStorage);
  } catch {
    return undefined;
  }
}

export class Slot {
  constructor(private readonly key: string) {}

  get(): string | undefined {
    return attempt((storage) => storage.getItem(PREFIX + this.key)) ?? undefined;
  }

  /** Says whether it worked. */
  set(text: string): boolean {
    attempt((storage) => storage.setItem(PREFIX + this.key, text));
    return this.get() === text;
  }

  setOrThrow(text: string): void {
    if (!this.set(text)) throw new Error("this browser allows no saving, or has no room left");
  }

  remove(): void {
    attempt((storage) => storage.removeItem(PREFIX + this.key));
  }
}

class Shelf {
  constructor(private readonly kind: string) {}

  at(name: string): Slot {
    return new Slot(`${this.kind}:${name}`);
  }

  /** In the order of their names. */
  all(): { name: string; text: string }[] {
    const start = `${PREFIX}${this.kind}:`;
    return (attempt((storage) => Object.entries<string>({ ...storage })) ?? [])
      .filter(([key]) => key.startsWith(start))
      .map(([key, text]) => ({ name: key.slice(start.length), text }))
      .sort((a, b) => a.name.localeCompare(b.name));
  }
}

export const last = new Slot("last");
/** In minutes, and in dB. */
export const [timer, volume] = [new Slot("timer"), new Slot("volume")];
export const saved = new Shelf("saved");
/** Mixes that were playing when another took their place, by the time of that. */
export const earlier = new Shelf("earlier");
/** Saved mixes that were deleted or replaced, by that time, a space and their names. */
export const deleted = new Shelf("deleted");
/** Each sound's sliders as they were left, by its ID. */
export const settings = new Shelf("sound");
/** The listener's own sounds by their IDs: each has its name on the first line, and then its preset. */
export const own = new Shelf("own");
