// The engine and the learner as WebAssembly. `src/exchange.rs` is the other side.

import type { Mix, OwnSound } from "./mix.js";

export type Request =
  | { do: "catalog" | "pause" | "keepAlive" }
  | { do: "search"; words: string }
  | ({ do: "add" } & OwnSound)
  | { do: "play"; mix: Mix; sampleRate: number; starts: boolean }
  | { do: "volume"; db: number }
  | { do: "sleep"; seconds: number | null; elapsed: number }
  | { do: "export"; mix: Mix; seconds: number; sampleRate: number }
  | { do: "field"; seed: number; size: number };

export const BLOCK_FRAMES = 2048;

interface Exports {
  memory: WebAssembly.Memory;
  request_buffer(length: number): number;
  handle(): number;
  response_buffer(): number;
  render(): number;
  is_silent(): number;
}

export class Engine {
  private constructor(private readonly exports: Exports) {}

  /** `report` hears how much of a long request is done, from 0 to 1. */
  static async load(code: ArrayBuffer, report = (_done: number): void => {}): Promise<Engine> {
    const { instance } = await WebAssembly.instantiate(code, { page: { report_progress: report } });
    return new Engine(instance.exports as unknown as Exports);
  }

  /** Throws if the module refuses the request. */
  ask(request: Request | Uint8Array): Uint8Array<ArrayBuffer> {
    const { memory, request_buffer, handle, response_buffer } = this.exports;
    const bytes = "do" in request ? new TextEncoder().encode(JSON.stringify(request)) : request;
    const place = request_buffer(bytes.length);
    new Uint8Array(memory.buffer).set(bytes, place);
    const length = handle();
    const answer = new Uint8Array(memory.buffer, response_buffer(), Math.abs(length)).slice();
    if (length < 0) throw new Error(new TextDecoder().decode(answer));
    return answer;
  }

  /** The answer to a request, where that is JSON. */
  askFor<T>(request: Request): T {
    return JSON.parse(new TextDecoder().decode(this.ask(request)));
  }

  /** Fills `block` with the left channel, and then the right. */
  render(block: Float32Array): void {
    const start = this.exports.render();
    block.set(new Float32Array(this.exports.memory.buffer, start, 2 * BLOCK_FRAMES));
  }

  isSilent(): boolean {
    return this.exports.is_silent() !== 0;
  }
}
