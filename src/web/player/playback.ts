// What plays and for how long, and what keeps it going while the screen is off or the system interrupts it.

import { type Mix, type OwnSound, usedIn } from "./mix.js";
import { Output } from "./output.js";

/** After this long, an audio clock that has not moved is stuck. */
const STUCK_MILLISECONDS = 1000;

declare global {
  interface Navigator {
    /** Without it, Safari stops Web Audio at the lock screen and obeys the ringer's switch. */
    audioSession?: { type: string };
  }
}

export class Playback {
  /** Called when it has stopped or started by itself, with the cause if that was a fault. */
  onChange: (cause?: string) => void = () => {};
  private output: Output | undefined;
  /** The listener's own sounds that the output's engine knows. */
  private readonly known = new Set<string>();
  /** What the listener wants to hear. */
  private mix: Mix | undefined;
  /** What was playing when a call or another app took the sound, and what the timer had left. */
  private interrupted: [Mix, number | undefined] | undefined;
  private wasInterrupted = false;
  private volume = 0;
  private sleepSeconds: number | null = null;
  /** When the sleep timer ends, on the audio clock. */
  private sleepsAt: number | undefined;
  /** Browsers show lock-screen controls, and keep a page awake, only while an element plays. */
  private readonly keepAlive = new Audio();

  constructor(
    private readonly code: ArrayBuffer,
    keepAlive: Blob,
    private readonly ownSounds: () => OwnSound[],
  ) {
    this.keepAlive.src = URL.createObjectURL(keepAlive);
    this.keepAlive.loop = true;
    // Android tells only the element of a call.
    this.keepAlive.onpause = () => this.keepAlive.paused && this.giveWay();
    this.keepAlive.onplay = () => this.recover();
    for (const type of ["visibilitychange", "pointerup", "keydown"]) {
      document.addEventListener(type, () => this.resume());
    }
  }

  get isPlaying(): boolean {
    return this.mix !== undefined;
  }

  /** Of the sleep timer, which starts anew each time that the listener starts the sound. */
  get secondsLeft(): number | undefined {
    if (this.sleepsAt === undefined || !this.output) return undefined;
    return Math.max(this.sleepsAt - this.output.context.currentTime, 0);
  }

  /** Fades to this mix. The first call must come from a tap or a key. */
  play(mix: Mix, secondsLeft?: number): void {
    const starts = !this.isPlaying;
    [this.mix, this.interrupted] = [mix, undefined];
    this.output ??= this.open();
    if (mix.parts.some(({ id }) => !this.known.has(id))) {
      for (const sound of usedIn(mix, this.ownSounds())) this.output.send({ do: "add", ...sound });
      for (const { id } of mix.parts) this.known.add(id);
    }
    this.output.send({ do: "play", mix, sampleRate: this.output.context.sampleRate, starts });
    if (starts) this.sleepAfter(this.sleepSeconds, secondsLeft);
    this.resume();
  }

  pause(): void {
    if (this.mix) this.output?.send({ do: "pause" });
    this.mix = this.sleepsAt = this.interrupted = undefined;
  }

  setVolume(db: number): void {
    this.volume = db;
    this.output?.send({ do: "volume", db });
  }

  sleepAfter(seconds: number | null, secondsLeft = seconds ?? 0): void {
    this.sleepSeconds = seconds;
    if (!this.mix || !this.output) return;
    this.sleepsAt = seconds === null ? undefined : this.output.context.currentTime + secondsLeft;
    this.output.send({ do: "sleep", seconds, elapsed: Math.max((seconds ?? 0) - secondsLeft, 0) });
  }

  private open(): Output {
    if (navigator.audioSession) navigator.audioSession.type = "playback";
    const output = new Output(this.code, {
      silent: () => this.fallSilent(),
      failed: (cause) => this.fail(cause),
    });
    output.context.onstatechange = () => this.follow(output.context.state);
    output.send({ do: "volume", db: this.volume });
    this.known.clear();
    return output;
  }

  private follow(state: string): void {
    if (state === "closed") {
      this.reopen();
    } else if (state === "interrupted") {
      this.wasInterrupted = true;
    } else {
      if (this.wasInterrupted) this.recover();
      this.resume();
    }
  }

  private giveWay(): void {
    const { mix, secondsLeft } = this;
    if (!mix) return;
    this.pause();
    this.interrupted = [mix, secondsLeft];
    this.onChange();
  }

  /** Goes on after an interruption, if there was one, and says whether there was. */
  recover(): boolean {
    if (!this.interrupted) return false;
    this.play(...this.interrupted);
    this.onChange();
    return true;
  }

  /** The system may refuse this, so it is tried at each chance. */
  private resume(): void {
    const context = this.output?.context;
    if (!this.mix || !context) return;
    if (context.state !== "running") context.resume().catch(() => {});
    if (this.keepAlive.paused) this.keepAlive.play().catch(() => {});
    if (!this.wasInterrupted) return;
    // After an interruption, Safari can claim to run while its clock stands still.
    const time = context.currentTime;
    setTimeout(() => {
      if (context.state !== "running") return;
      this.wasInterrupted = false;
      if (context.currentTime === time) void context.close();
    }, STUCK_MILLISECONDS);
  }

  /** The system has closed the audio for good. */
  private reopen(): void {
    const { mix, secondsLeft } = this;
    this.output?.close();
    this.output = this.mix = undefined;
    if (mix) this.play(mix, secondsLeft);
  }

  private fallSilent(): void {
    const hasSlept = this.isPlaying;
    this.mix = this.sleepsAt = undefined;
    // Pausing it again would keep the system from resuming it after a call.
    if (!this.keepAlive.paused) this.keepAlive.pause();
    void this.output?.context.suspend();
    if (hasSlept) this.onChange();
  }

  private fail(cause: string): void {
    this.output?.close();
    this.output = this.mix = this.sleepsAt = undefined;
    this.keepAlive.pause();
    this.onChange(cause);
  }
}
