// Answers one long request, away from the page and from the sound.

import { Engine, type Request } from "./wasm.js";

export interface Job {
  code: ArrayBuffer;
  /** The answer is that to the last. */
  requests: (Request | Uint8Array)[];
}

/** How much is done, the answer, or why there is none. */
export type Outcome = number | Blob | string;

self.onmessage = async ({ data }: MessageEvent<Job>) => {
  let shown = 0;
  const report = (done: number): void => {
    if (done < shown + 0.01) return;
    shown = done;
    postMessage(done satisfies Outcome);
  };
  try {
    const engine = await Engine.load(data.code, report);
    postMessage(
      new Blob(data.requests.map((request) => engine.ask(request)).slice(-1)) satisfies Outcome,
    );
  } catch (error) {
    postMessage((error instanceof Error ? error.message : String(error)) satisfies Outcome);
  }
};
