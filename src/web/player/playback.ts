// The audio graph, and what keeps it going while the screen is off or the system interrupts it.

import type { Mix } from "./mix.js";
import { encode, type Request } from "./wasm.js";
import type { Options } from "./worklet.js";

/** A long buffer spares the battery, and covers the time that a new sound takes to set up. */
const LATENCY_SECONDS = 0.15;
/** After this long, an audio clock that has not moved is stuck. */
const STUCK_MILLISECONDS = 1000;

declare global {
  interface Navigator {
    /** Without it, Safari stops Web Audio at the lock screen and obeys the ringer's switch. */
    audioSession?: { type: string };
  }
}

export async function createNode(
  context: BaseAudioContext,
  options: Options,
): Promise<AudioWorkletNode> {
  await context.audioWorklet.addModule(new URL("worklet.js", import.meta.url));
  const shape = { numberOfInputs: 0, outputChannelCount: [2] };
  const node = new AudioWorkletNode(context, "sough", { ...shape, processorOptions: options });
  node.connect(context.destination);
  return node;
}

export class Playback {
  /** Called when it has stopped or started by itself, with the cause if that was a fault. */
  onChange: (cause?: string) => void = () => {};
  private context: AudioContext | undefined;
  private node: Promise<AudioWorkletNode> | undefined;
  private requestsSent = 0;
  /** What the listener wants to hear. */
  private mix: Mix | undefined;
  /** What was playing when a call or another app took the sound. */
  private interrupted: Mix | undefined;
  private wasInterrupted = false;
  private sleepSeconds: number | null = null;
  /** When the sleep timer ends, on the audio clock. */
  private sleepsAt: number | undefined;
  /** Browsers show lock-screen controls, and keep a page awake, only while an element plays. */
  private readonly keepAlive = new Audio();

  constructor(
    private readonly code: ArrayBuffer,
    silence: Blob,
  ) {
    this.keepAlive.src = URL.createObjectURL(silence);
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

  /** Of the sleep timer, which starts anew with each playing. */
  get secondsLeft(): number | undefined {
    if (this.sleepsAt === undefined || !this.context) return undefined;
    return Math.max(this.sleepsAt - this.context.currentTime, 0);
  }

  /** Fades to this mix. The first call must come from a tap or a key. */
  play(mix: Mix): void {
    const wasPlaying = this.isPlaying;
    this.mix = mix;
    this.interrupted = undefined;
    this.context ??= this.open();
    this.send({ do: "play", mix, sampleRate: this.context.sampleRate });
    if (!wasPlaying) this.sleepAfter(this.sleepSeconds);
    this.resume();
  }

  pause(): void {
    this.interrupted = undefined;
    if (!this.mix || !this.context) return;
    this.send({ do: "play", mix: { ...this.mix, parts: [] }, sampleRate: this.context.sampleRate });
    this.mix = this.sleepsAt = undefined;
  }

  sleepAfter(seconds: number | null): void {
    this.sleepSeconds = seconds;
    if (!this.mix || !this.context) return;
    this.sleepsAt = seconds === null ? undefined : this.context.currentTime + seconds;
    this.send({ do: "sleep", seconds });
  }

  private open(): AudioContext {
    if (navigator.audioSession) navigator.audioSession.type = "playback";
    const context = new AudioContext({ latencyHint: LATENCY_SECONDS });
    context.onstatechange = () => this.follow(context.state);
    this.requestsSent = 0;
    this.node = createNode(context, { code: this.code, requests: [] });
    this.node.then(
      (node) => {
        node.port.onmessage = ({ data }: MessageEvent<number | string>) =>
          typeof data === "number" ? this.fallSilent(data) : this.fail(data);
        node.onprocessorerror = () => this.fail("the engine has failed");
      },
      (error) => this.fail(isSecureContext ? String(error) : "this page needs an https address"),
    );
    return context;
  }

  private send(request: Request): void {
    const bytes = encode(request);
    this.requestsSent += 1;
    // `open` reports a node that could not be made.
    this.node?.then(
      (node) => node.port.postMessage(bytes),
      () => {},
    );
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
    const { mix } = this;
    if (!mix) return;
    this.pause();
    this.interrupted = mix;
    this.onChange();
  }

  private recover(): void {
    if (!this.interrupted) return;
    this.play(this.interrupted);
    this.onChange();
  }

  /** The system may refuse this, so it is tried at each chance. */
  private resume(): void {
    const { context } = this;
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
    const [mix, secondsLeft] = [this.mix, this.secondsLeft];
    this.context = undefined;
    if (!mix) return;
    this.play(mix);
    const chosen = this.sleepSeconds;
    this.sleepAfter(secondsLeft ?? null);
    this.sleepSeconds = chosen;
  }

  private fallSilent(requestsHandled: number): void {
    // A later request may have started it again.
    if (requestsHandled !== this.requestsSent) return;
    const hasSlept = this.isPlaying;
    this.mix = this.sleepsAt = undefined;
    // Pausing it again would keep the system from resuming it after a call.
    if (!this.keepAlive.paused) this.keepAlive.pause();
    void this.context?.suspend();
    if (hasSlept) this.onChange();
  }

  private fail(cause: string): void {
    this.mix = this.sleepsAt = undefined;
    this.keepAlive.pause();
    void this.context?.close();
    this.onChange(cause);
  }
}
