// A mix as a WAV file that loops with no seam.

import type { Job, Outcome } from "./export-worker.js";
import type { Mix } from "./mix.js";
import { encode } from "./wasm.js";

export function renderLoop(code: ArrayBuffer, mix: Mix, seconds: number): Promise<Blob> {
  const worker = new Worker(new URL("export-worker.js", import.meta.url), { type: "module" });
  const request = encode({ do: "export", mix, seconds, sampleRate: 48_000 });
  const file = new Promise<Blob>((resolve, reject) => {
    worker.onmessage = ({ data }: MessageEvent<Outcome>) =>
      data instanceof Blob ? resolve(data) : reject(new Error(data));
    worker.onerror = () => reject(new Error("the device may be short of memory"));
    worker.postMessage({ code, request } satisfies Job);
  });
  return file.finally(() => worker.terminate());
}

export function download(file: Blob, name: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = `${name.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "") || "mix"}.wav`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
