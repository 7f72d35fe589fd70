// A mix, and the text that stands for it in a link and in storage:
//
//     v=1&seed=7&name=Evening&sound=rain,-6,macro1:0.3&sound=custom,0,layer1.band1:12&of=2
//
// People keep these, so every later version must read them.

export interface Knob {
  key: string;
  label: string;
  unit: string;
  min: number;
  max: number;
  initial: number;
}

export interface Sound {
  id: string;
  name: string;
  category: string;
  description: string;
  knobs: Knob[];
  /** In dB, when it is first chosen. */
  level: number;
  /** What it takes of the room for parts, and of that for scenes' macros, from 0 to 1. */
  room: [number, number];
}

export type Catalog = ReadonlyMap<string, Sound>;

/** One that was learned from the listener's recording. */
export interface OwnSound {
  id: string;
  name: string;
  preset: string;
}

/** A later version of the page may be able to read it. */
export class TooNewError extends Error {}

/** The IDs of the listener's own sounds begin with this. */
export const OWN = "own-";

export interface Part {
  id: string;
  /** In dB. */
  level: number;
  /** Only those that have been moved, by their keys. */
  knobs: Record<string, number>;
}

export interface Mix {
  name: string;
  seed: number;
  parts: Part[];
}

export const LEVEL = { min: -40, max: 6 };
export const MAX_PARTS = 8;
export const MAX_NAME_LENGTH = 60;
const MAX_SEED = 999_999;
const MAX_TEXT_LENGTH = 8000;
const VERSION = 1;

export function emptyMix(): Mix {
  return { name: "", seed: 1 + Math.floor(Math.random() * MAX_SEED), parts: [] };
}

export function title(mix: Mix, catalog: Catalog): string {
  return mix.name || mix.parts.map(({ id }) => catalog.get(id)?.name).join(" + ");
}

/** A scene has several parts of its own, so that only two or three fit in a mix. */
export function hasRoom(parts: Part[], catalog: Catalog): boolean {
  const taken = (kind: 0 | 1): number =>
    parts.reduce((sum, { id }) => sum + (catalog.get(id)?.room[kind] ?? 0), 0);
  return taken(0) <= 1 && taken(1) <= 1;
}

export function usedIn(mix: Mix, sounds: OwnSound[]): OwnSound[] {
  return sounds.filter((sound) => mix.parts.some(({ id }) => id === sound.id));
}

export function partToText({ id, level, knobs }: Part): string {
  return [id, level, ...Object.entries(knobs).map(([key, value]) => `${key}:${value}`)].join(",");
}

export function toText({ name, seed, parts }: Mix): string {
  const sounds = parts.map((part) => `sound=${partToText(part)}`);
  const named = name ? [new URLSearchParams({ name }).toString()] : [];
  // The count comes last, so that a link that was cut short is not taken for another mix.
  return [`v=${VERSION}`, `seed=${seed}`, ...named, ...sounds, `of=${parts.length}`].join("&");
}

/** Throws an error that says what is wrong. */
export function fromText(text: string, catalog: Catalog): Mix {
  // A link in a sentence often takes the sentence's punctuation along.
  const fields = new URLSearchParams(text.replace(/([.,;:!?)\]>"'*]|%22|%3E)+$/i, ""));
  if (text.length > MAX_TEXT_LENGTH) throw new Error("it is too long");
  if (Number(fields.get("v")) > VERSION)
    throw new TooNewError("it needs a newer version of this page");
  const sounds = fields.getAll("sound");
  if (fields.get("v") !== `${VERSION}` || fields.get("of") !== `${sounds.length}`) {
    throw new Error("a part of it is missing");
  }
  const parts = sounds.map((part) => readPart(part, catalog));
  if (parts.length > MAX_PARTS) throw new Error(`it has more than ${MAX_PARTS} sounds`);
  if (!hasRoom(parts, catalog)) throw new Error("it has too many scenes");
  if (new Set(parts.map(({ id }) => id)).size < parts.length)
    throw new Error("it has a sound twice");
  const seed = Math.round(readNumber(fields.get("seed"), { min: 1, max: MAX_SEED }, "the seed"));
  return { name: (fields.get("name") ?? "").slice(0, MAX_NAME_LENGTH), seed, parts };
}

export function readPart(text: string, catalog: Catalog): Part {
  const [id = "", level, ...settings] = text.split(",");
  const sound = catalog.get(id.toLowerCase());
  if (!sound && id.startsWith(OWN))
    throw new Error("it has a sound that someone made, and that is not on this device");
  if (!sound) throw new TooNewError(`there is no sound called “${id.slice(0, 40)}”`);
  const knobs = settings.map((setting): [string, number] => {
    const [key, value] = setting.split(":");
    const knob = sound.knobs.find((knob) => knob.key === key);
    if (!knob) throw new TooNewError(`it moves a slider that ${sound.name} does not have`);
    return [knob.key, readNumber(value, knob, `${knob.label} of ${sound.name}`)];
  });
  const decibels = readNumber(level, LEVEL, `the level of ${sound.name}`);
  return { id: sound.id, level: decibels, knobs: Object.fromEntries(knobs) };
}

function readNumber(
  text: string | null | undefined,
  { min, max }: typeof LEVEL,
  what: string,
): number {
  const value = text?.trim() ? Number(text) : Number.NaN;
  if (value >= min && value <= max) return value;
  throw new Error(`${what} should be from ${min} to ${max}`);
}
