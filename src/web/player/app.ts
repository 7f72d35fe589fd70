// Joins the mix, its playback and the page.

import { confirmBriefly, find, notify } from "./dom.js";
import { download, renderLoop } from "./export.js";
import {
  type Catalog,
  emptyMix,
  fromText,
  hasRoom,
  MAX_NAME_LENGTH,
  MAX_PARTS,
  type Mix,
  type Sound,
  title,
  toText,
} from "./mix.js";
import { MixView } from "./mix-view.js";
import type { Playback } from "./playback.js";
import { showSaved } from "./saved-view.js";
import { type Search, SoundsView } from "./sounds-view.js";
import { keepLastMix, lastMix, savedMixes, saveMix } from "./storage.js";

/** The play button starts the first of these that exists, if nothing has been chosen. */
const FIRST_SOUNDS = ["downpour", "rain"];

function reason(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export class App {
  private mix: Mix = emptyMix();
  private readonly sounds: SoundsView;
  private readonly parts: MixView;
  private clock: number | undefined;

  constructor(
    private readonly code: ArrayBuffer,
    private readonly catalog: Catalog,
    private readonly playback: Playback,
    search: Search,
  ) {
    const toggle = (sound: Sound): void => this.toggle(sound);
    this.sounds = new SoundsView(catalog, toggle, search);
    this.parts = new MixView(catalog, { changed: () => this.update(), remove: toggle });
    playback.onChange = (cause) => {
      if (cause) notify(`The sound has stopped: ${cause}.`);
      this.show();
    };
    this.listen();
    this.showSaved();
    const last = lastMix();
    if (last) this.open(last, "Your last mix");
    this.openLink();
    this.show();
  }

  private listen(): void {
    const timer = find<HTMLSelectElement>("timer");
    timer.onchange = () => {
      this.playback.sleepAfter(60 * Number(timer.value) || null);
      this.show();
    };
    find<HTMLInputElement>("name").maxLength = MAX_NAME_LENGTH;
    find("play").onclick = () => this.update(!this.playback.isPlaying);
    find("clear").onclick = () => this.clear();
    find("share").onclick = () => void this.share();
    find("export").onclick = () => void this.export();
    find("save").onsubmit = (event) => {
      event.preventDefault();
      this.save();
    };
    addEventListener("hashchange", () => this.openLink());
    addEventListener("storage", () => this.showSaved());
    document.addEventListener("visibilitychange", () => this.show());
    for (const action of ["play", "pause", "stop"] as const) {
      navigator.mediaSession?.setActionHandler(action, () => this.update(action === "play"));
    }
  }

  private toggle({ id }: Sound): void {
    const others = this.mix.parts.filter((part) => part.id !== id);
    const isNew = others.length === this.mix.parts.length;
    if (isNew && others.length >= MAX_PARTS) {
      notify(`A mix has room for ${MAX_PARTS} sounds. Remove one first.`);
      return;
    }
    const part = { id, level: 0, knobs: {} };
    if (isNew && !hasRoom([...others, part], this.catalog)) {
      notify("The mix has no room for that. Remove a scene first.");
      return;
    }
    this.mix.parts = isNew ? [...others, part] : others;
    this.rename("");
    this.update(isNew || (this.playback.isPlaying && others.length > 0));
    this.parts.introduce(part);
  }

  private clear(): void {
    const [before, wasPlaying] = [toText(this.mix), this.playback.isPlaying];
    this.mix = emptyMix();
    this.rename("");
    this.update(false);
    const run = (): void => {
      this.open(before, "Your last mix");
      this.update(wasPlaying);
    };
    notify("The mix is cleared.", { label: "Undo", run });
    find("notice").querySelector("button")?.focus();
  }

  /** Makes the sound, the page and the storage agree with the mix. */
  private update(plays = this.playback.isPlaying): void {
    const id = FIRST_SOUNDS.find((id) => this.catalog.has(id));
    if (plays && id && this.mix.parts.length === 0)
      this.mix.parts.push({ id, level: 0, knobs: {} });
    if (plays) this.playback.play(this.mix);
    else this.playback.pause();
    keepLastMix(toText(this.mix));
    this.show();
  }

  private rename(name: string): void {
    this.mix.name = find<HTMLInputElement>("name").value = name;
  }

  /** Says whether the text was a mix. If not, it says why and changes nothing. */
  private open(text: string, what: string): boolean {
    try {
      this.mix = fromText(text, this.catalog);
      this.rename(this.mix.name);
      return true;
    } catch (error) {
      notify(`${what} cannot be opened: ${reason(error)}.`);
      return false;
    }
  }

  private openLink(): void {
    const text = location.hash.slice(1);
    if (!text) return;
    // Otherwise a reload would undo every later change.
    history.replaceState(null, "", location.pathname + location.search);
    const before = this.mix;
    const show = (): void => this.update(this.playback.isPlaying && this.mix.parts.length > 0);
    if (!this.open(text, "This link")) return;
    show();
    this.parts.setOpen(true);
    if (before.parts.length === 0 || toText(before) === toText(this.mix)) return;
    const run = (): void => {
      this.open(toText(before), "Your last mix");
      show();
    };
    notify("The link has replaced your last mix.", { label: "Undo", run });
  }

  private showSaved(): void {
    showSaved((text) => this.open(text, "This mix") && this.update(true));
  }

  private save(): void {
    const typed = find<HTMLInputElement>("name").value.trim();
    this.rename(typed || title({ ...this.mix, name: "" }, this.catalog).slice(0, MAX_NAME_LENGTH));
    const { name } = this.mix;
    const before = savedMixes().find((saved) => saved.name === name);
    if (!saveMix(name, toText(this.mix))) {
      notify("This browser allows no saving. Keep the mix as a link instead.");
    } else if (before) {
      const run = (): void => {
        saveMix(name, before.text);
        this.showSaved();
      };
      notify(`“${name}” is replaced.`, { label: "Undo", run });
    } else {
      confirmBriefly(`“${name}” is saved on this device.`);
    }
    this.showSaved();
    this.update();
  }

  private async share(): Promise<void> {
    const link = new URL(`#${toText(this.mix)}`, location.href).href;
    try {
      await navigator.clipboard.writeText(link);
      confirmBriefly("The link is copied.");
    } catch {
      notify(`Copy this link: ${link}`);
    }
  }

  private async export(): Promise<void> {
    const button = find("export");
    if (button.ariaDisabled === "true") return;
    const [seconds, name] = [
      Number(find<HTMLSelectElement>("length").value),
      title(this.mix, this.catalog),
    ];
    button.ariaDisabled = "true";
    notify("Making the loop…");
    try {
      download(await renderLoop(this.code, this.mix, seconds), name);
      confirmBriefly("The loop is ready.");
    } catch (error) {
      notify(`The loop could not be made: ${reason(error)}.`);
    }
    button.ariaDisabled = "false";
  }

  private show(): void {
    const { isPlaying, secondsLeft } = this.playback;
    const name = title(this.mix, this.catalog);
    if (navigator.mediaSession) {
      navigator.mediaSession.playbackState = isPlaying ? "playing" : "paused";
      if (navigator.mediaSession.metadata?.title !== name) {
        const artwork = [{ src: "icon-512.png", sizes: "512x512", type: "image/png" }];
        navigator.mediaSession.metadata = new MediaMetadata({
          title: name,
          artist: "Sough",
          artwork,
        });
      }
    }
    clearTimeout(this.clock);
    if (document.hidden) return;
    this.sounds.show(this.mix);
    this.parts.show(this.mix);
    find("play").classList.toggle("playing", isPlaying);
    find("play").setAttribute("aria-label", isPlaying ? "Pause" : "Play");
    find("now").textContent = name || "Tap to play";
    const minutes = secondsLeft === undefined ? undefined : Math.ceil(secondsLeft / 60);
    const state = isPlaying ? "Playing" : name && "Paused";
    find("state").textContent = minutes === undefined ? state : `${minutes} min left`;
    if (minutes !== undefined) this.clock = setTimeout(() => this.show(), 5000);
  }
}
