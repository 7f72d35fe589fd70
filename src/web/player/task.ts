// Long work, with a bar that shows its progress and a way to cancel it.

import { find } from "./dom.js";
import type { Job, Outcome } from "./job-worker.js";
import { attempt } from "./notice.js";

export interface Task {
  signal: AbortSignal;
  /** Begins a step. */
  step(words: string): void;
  report(done: number): void;
}

/** One runs at a time. `failure` opens the message if it fails. */
export async function runTask(failure: string, work: (task: Task) => Promise<void>): Promise<void> {
  const [panel, bar, cancel] = [
    find("task"),
    find<HTMLProgressElement>("progress"),
    find("cancel"),
  ];
  if (!panel.hidden) return cancel.focus();
  const [controller, opener] = [new AbortController(), document.activeElement];
  cancel.onclick = () => controller.abort();
  panel.hidden = false;
  cancel.focus();
  const step = (words: string): void => {
    find("task-name").textContent = words;
    bar.removeAttribute("value");
  };
  const canceled = new Promise<void>((resolve) =>
    controller.signal.addEventListener("abort", () => resolve()),
  );
  const report = (done: number): void => {
    bar.value = done;
  };
  await attempt(failure, () =>
    Promise.race([canceled, work({ signal: controller.signal, step, report })]),
  );
  if (document.activeElement === cancel && opener instanceof HTMLElement) opener.focus();
  panel.hidden = true;
}

export function inWorker(job: Job, { signal, report }: Task): Promise<Blob> {
  signal.throwIfAborted();
  const worker = new Worker(new URL("job-worker.js", import.meta.url), { type: "module" });
  const answer = new Promise<Blob>((resolve, reject) => {
    worker.onmessage = ({ data }: MessageEvent<Outcome>) => {
      if (typeof data === "number") report(data);
      else if (typeof data === "string") reject(new Error(data));
      else resolve(data);
    };
    worker.onerror = () => reject(new Error("the device may be short of memory"));
    signal.addEventListener("abort", () => reject(signal.reason));
    worker.postMessage(job);
  });
  return answer.finally(() => worker.terminate());
}
