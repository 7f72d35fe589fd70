// Renders a loop away from the page and from the audio thread.

import { Engine } from "./wasm.js";

export interface Job {
  code: ArrayBuffer;
  request: Uint8Array;
}

/** The WAV file, or why there is none. */
export type Outcome = Blob | string;

self.onmessage = async ({ data }: MessageEvent<Job>) => {
  try {
    const file = (await Engine.load(data.code)).ask(data.request);
    postMessage(new Blob([file], { type: "audio/wav" }) satisfies Outcome);
  } catch (error) {
    postMessage(String(error) satisfies Outcome);
  }
};
