// Joins the mix, its playback and the page.

import { BarView } from "./bar-view.js";
import { offerCredits } from "./credits.js";
import { find, ignoreDoubleTaps } from "./dom.js";
import { adviseUnlessLasting, askToLast, offerKeeping } from "./keep-view.js";
import { remember } from "./library.js";
import {
  emptyMix,
  fromText,
  hasRoom,
  MAX_PARTS,
  type Mix,
  type Part,
  partToText,
  readPart,
  type Sound,
  TooNewError,
  title,
  toText,
} from "./mix.js";
import { leadsWithSliders, MixView } from "./mix-view.js";
import { attempt, dismiss, notify, offerUndo, reason } from "./notice.js";
import { OwnSounds, storedSounds } from "./own-sounds.js";
import { offerLearning } from "./own-view.js";
import { Playback } from "./playback.js";
import { showSaved } from "./saved-view.js";
import { SoundsView } from "./sounds-view.js";
import { last, saved, settings } from "./storage.js";
import { findUpdate } from "./update.js";
import type { Engine } from "./wasm.js";

/** The play button starts this, if nothing has been chosen. */
const FIRST_SOUND = "downpour";

export class App {
  private mix: Mix = emptyMix();
  /** The last mix, as this tab has read or written it. */
  private stored = last.get();
  private readonly catalog: Map<string, Sound>;
  private readonly own: OwnSounds;
  private readonly playback: Playback;
  private readonly sounds: SoundsView;
  private readonly parts: MixView;
  private readonly bar: BarView;

  constructor(code: ArrayBuffer, engine: Engine) {
    this.catalog = new Map(
      engine.askFor<Sound[]>({ do: "catalog" }).map((sound) => [sound.id, sound]),
    );
    this.own = new OwnSounds(engine, this.catalog);
    this.playback = new Playback(
      code,
      new Blob([engine.ask({ do: "keepAlive" })], { type: "audio/wav" }),
      storedSounds,
    );
    this.bar = new BarView(this.playback);
    this.parts = new MixView(this.catalog, {
      changed: (part) => this.change(part),
      remove: (sound) => this.remove(sound),
    });
    this.sounds = new SoundsView(this.catalog, engine, {
      tap: (sound) => this.tap(sound),
      adjust: (sound) => this.parts.adjust(sound),
      forget: (sound) =>
        void attempt(`“${sound.name}” cannot be deleted`, () => this.forget(sound)),
    });
    offerKeeping({
      code,
      catalog: this.catalog,
      own: this.own,
      mix: () => this.mix,
      refresh: () => this.refresh(),
    });
    offerLearning(this.own, {
      pause: () => this.update(false),
      added: (sound) => {
        this.refresh();
        this.add(sound);
        void askToLast();
      },
    });
    offerCredits();
    ignoreDoubleTaps();
    this.listen();
    this.refresh();
    const before = last.get();
    if (before && !this.open(before, "Your last mix")) remember(before);
    this.openLink();
    this.show();
    if (saved.all().length > 0) void adviseUnlessLasting(navigator.storage?.persisted?.());
  }

  private listen(): void {
    this.playback.onChange = (cause) => {
      if (cause) notify(`The sound has stopped: ${cause}.`);
      this.show();
    };
    const name = find<HTMLInputElement>("name");
    name.oninput = () => {
      this.mix.name = name.value.trim();
      this.store();
      this.show();
    };
    find("play").onclick = () => this.update(!this.playback.isPlaying);
    find("clear").onclick = () => this.replace(toText(emptyMix()), false, "The mix is cleared.");
    addEventListener("hashchange", () => this.openLink());
    addEventListener("storage", () => this.refresh());
    document.addEventListener("visibilitychange", () => this.show());
    // Some systems end an interruption with this, and the timer must then go on where it was.
    navigator.mediaSession?.setActionHandler(
      "play",
      () => this.playback.recover() || this.update(true),
    );
    for (const action of ["pause", "stop"] as const) {
      navigator.mediaSession?.setActionHandler(action, () => this.update(false));
    }
  }

  private tap(sound: Sound): void {
    if (!this.mix.parts.some(({ id }) => id === sound.id)) this.add(sound);
    else if (this.playback.isPlaying) this.remove(sound);
    else this.update(true);
  }

  /** A sound as it was last left. */
  private recall({ id, level }: Sound): Part {
    try {
      return readPart(settings.at(id).get() ?? "", this.catalog);
    } catch {
      return { id, level, knobs: {} };
    }
  }

  private add(sound: Sound): void {
    const parts = [...this.mix.parts, this.recall(sound)];
    if (parts.length > MAX_PARTS) {
      notify(`A mix has room for ${MAX_PARTS} sounds. Remove one first.`);
    } else if (!hasRoom(parts, this.catalog)) {
      notify("The mix has no room for that. Remove a scene first.");
    } else {
      this.compose(parts, true);
      if (leadsWithSliders(sound)) this.parts.adjust(sound);
    }
  }

  private remove(sound: Sound): void {
    this.keepSettings();
    const others = this.mix.parts.filter(({ id }) => id !== sound.id);
    this.compose(others, this.playback.isPlaying && others.length > 0);
  }

  /** With other sounds it is another mix, which has no name yet. */
  private compose(parts: Part[], plays: boolean): void {
    if (this.mix.name) remember(toText(this.mix));
    this.mix = { ...this.mix, name: "", parts };
    find<HTMLInputElement>("name").value = "";
    dismiss();
    this.update(plays);
  }

  private change(part: Part): void {
    settings.at(part.id).set(partToText(part));
    dismiss();
    this.update();
  }

  private keepSettings(): void {
    for (const part of this.mix.parts) settings.at(part.id).set(partToText(part));
  }

  private forget(sound: Sound): void {
    const removed = this.own.remove(sound.id);
    if (this.mix.parts.some(({ id }) => id === sound.id)) this.remove(sound);
    this.refresh();
    const undo = (): void => {
      if (removed) this.own.add(removed);
      this.refresh();
    };
    offerUndo(`“${sound.name}” is deleted.`, () => void attempt("That cannot be undone", undo));
  }

  /** Makes the sound, the page and the storage agree with the mix. */
  private update(plays = this.playback.isPlaying): void {
    const first = this.catalog.get(FIRST_SOUND);
    if (plays && first && this.mix.parts.length === 0) this.mix.parts.push(this.recall(first));
    if (plays) this.playback.play(this.mix);
    else this.playback.pause();
    this.store();
    this.show();
  }

  /** What another tab has stored meanwhile goes into the history. */
  private store(): void {
    const other = last.get();
    if (other && other !== this.stored && !other.endsWith("&of=0")) remember(other);
    this.stored = toText(this.mix);
    last.set(this.stored);
  }

  /** Says whether the text was a mix. If not, it says why and changes nothing. */
  private open(text: string, what: string): boolean {
    try {
      this.mix = fromText(text, this.catalog);
      find<HTMLInputElement>("name").value = this.mix.name;
      return true;
    } catch (error) {
      notify(`${what} cannot be opened: ${reason(error)}.`);
      const offer = (run?: () => void): void =>
        run && notify(`${what} needs a newer version, which is ready.`, { label: "Update", run });
      if (error instanceof TooNewError) void findUpdate(text).then(offer);
      return false;
    }
  }

  /** Opens another mix, and keeps the present one in the history. `news` goes with the offer to undo that. */
  private replace(text: string, plays: boolean, news?: string, what = "This mix"): boolean {
    const [before, hadSounds, wasPlaying] = [
      toText(this.mix),
      this.mix.parts.length > 0,
      this.playback.isPlaying,
    ];
    this.keepSettings();
    if (!this.open(text, what)) return false;
    const isLost = hadSounds && before !== toText(this.mix);
    if (isLost) remember(before);
    dismiss();
    this.update(plays && this.mix.parts.length > 0);
    this.refresh();
    if (isLost && news) offerUndo(news, () => this.replace(before, wasPlaying));
    return true;
  }

  private openLink(): void {
    const text = location.hash.slice(1);
    if (!text) return;
    // Otherwise a reload would undo every later change.
    history.replaceState(null, "", location.pathname + location.search);
    const opened = this.replace(
      text,
      this.playback.isPlaying,
      "The link has replaced your last mix.",
      "This link",
    );
    if (opened) this.parts.sheet.setOpen(this.mix.parts.length > 0);
  }

  /** Shows what is stored. */
  private refresh(): void {
    const titleOf = (text: string): string => {
      try {
        return title(fromText(text, this.catalog), this.catalog);
      } catch {
        return "A mix that cannot be opened here";
      }
    };
    this.own.load();
    this.sounds.arrange();
    showSaved({
      open: (text) => this.replace(text, true, "Your last mix is kept in the history."),
      titleOf,
    });
    this.show();
  }

  private show(): void {
    this.bar.show(title(this.mix, this.catalog));
    if (document.hidden) return;
    this.sounds.show(this.mix);
    this.parts.show(this.mix);
  }
}
