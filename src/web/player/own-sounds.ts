// The sounds that were learned from the listener's recordings.

import { OWN, type OwnSound, type Sound } from "./mix.js";
import { own, saved } from "./storage.js";
import type { Engine } from "./wasm.js";

export function storedSounds(): OwnSound[] {
  return own.all().map(({ name: id, text }) => {
    const end = text.indexOf("\n");
    return { id, name: text.slice(0, end), preset: text.slice(end + 1) };
  });
}

export function newId(): string {
  return OWN + crypto.randomUUID().slice(0, 8);
}

export class OwnSounds {
  constructor(
    private readonly engine: Engine,
    private readonly catalog: Map<string, Sound>,
  ) {}

  /** Takes up those that are stored. One that cannot be read stays there, and is not offered. */
  load(): void {
    for (const sound of storedSounds().filter(({ id }) => !this.catalog.has(id))) {
      try {
        this.catalog.set(sound.id, this.engine.askFor({ do: "add", ...sound }));
      } catch {}
    }
  }

  /** Throws if it is no sound, or cannot be kept. */
  add({ id, name, preset }: OwnSound): Sound {
    if (!new RegExp(`^${OWN}[0-9a-f]+$`).test(id)) throw new Error("a sound has no valid ID");
    const title = name.replace(/\s+/g, " ");
    const card = this.engine.askFor<Sound>({ do: "add", id, name: title, preset });
    own.at(id).setOrThrow(`${title}\n${preset}`);
    this.catalog.set(id, card);
    return card;
  }

  /** Returns what it was. Throws if a saved mix needs it. */
  remove(id: string): OwnSound | undefined {
    const user = saved.all().find(({ text }) => text.includes(`sound=${id},`));
    if (user) throw new Error(`the saved mix “${user.name}” plays it`);
    const sound = storedSounds().find((sound) => sound.id === id);
    own.at(id).remove();
    this.catalog.delete(id);
    return sound;
  }
}
