// The engine as WebAssembly. `src/lib.rs` is the other side. An AudioWorklet cannot encode text, so
// requests and answers are bytes here.

import type { Mix } from "./mix.js";

export type Request =
  | { do: "catalog" }
  | { do: "search"; words: string }
  | { do: "play"; mix: Mix; sampleRate: number }
  | { do: "sleep"; seconds: number | null }
  | { do: "export"; mix: Mix; seconds: number; sampleRate: number };

export const BLOCK_FRAMES = 128;

interface Exports {
  memory: WebAssembly.Memory;
  request_buffer(length: number): number;
  handle(): number;
  response_buffer(): number;
  render(): number;
  is_silent(): number;
}

export function encode(request: Request): Uint8Array {
  return new TextEncoder().encode(JSON.stringify(request));
}

export class Engine {
  private readonly exports: Exports;
  /** Views of the last block. They are made anew only when the memory has grown. */
  private sides: Float32Array[] = [];

  constructor(instance: WebAssembly.Instance) {
    this.exports = instance.exports as unknown as Exports;
  }

  static async load(code: ArrayBuffer): Promise<Engine> {
    return new Engine((await WebAssembly.instantiate(code)).instance);
  }

  /** Throws if the engine refuses the request. */
  ask(request: Uint8Array): Uint8Array<ArrayBuffer> {
    const { memory, request_buffer, handle, response_buffer } = this.exports;
    const place = request_buffer(request.length);
    new Uint8Array(memory.buffer).set(request, place);
    const length = handle();
    const answer = new Uint8Array(memory.buffer, response_buffer(), Math.abs(length)).slice();
    if (length < 0) throw new Error(String.fromCharCode(...answer));
    return answer;
  }

  /** The answer to a request, where that is JSON. */
  askFor<T>(request: Request): T {
    return JSON.parse(new TextDecoder().decode(this.ask(encode(request))));
  }

  render(output: Float32Array[]): void {
    const start = this.exports.render();
    if (!this.sides[0]?.length) {
      const block = new Float32Array(this.exports.memory.buffer, start, 2 * BLOCK_FRAMES);
      this.sides = [block.subarray(0, BLOCK_FRAMES), block.subarray(BLOCK_FRAMES)];
    }
    for (let side = 0; side < 2; side++) output[side]?.set(this.sides[side] as Float32Array);
  }

  isSilent(): boolean {
    return this.exports.is_silent() !== 0;
  }
}
