// The way from the engine to the speakers: a worker that renders, and a worklet that plays its blocks.

import type { Report, Start } from "./render-worker.js";
import type { Request } from "./wasm.js";

/** A long buffer spares the battery, where a browser grants it. */
const LATENCY_SECONDS = 0.08;

export interface OutputEvents {
  /** All has faded out, and no later request has started it again. */
  silent(): void;
  failed(cause: string): void;
}

export class Output {
  readonly context = new AudioContext({ latencyHint: LATENCY_SECONDS });
  private readonly worker = new Worker(new URL("render-worker.js", import.meta.url), {
    type: "module",
  });
  private requestsSent = 0;

  constructor(code: ArrayBuffer, events: OutputEvents) {
    const { port1, port2 } = new MessageChannel();
    this.worker.postMessage({ code, port: port1 } satisfies Start, [port1]);
    this.worker.onmessage = ({ data }: MessageEvent<Report>) => {
      if (typeof data === "string") events.failed(data);
      else if (data === this.requestsSent) events.silent();
    };
    this.worker.onerror = () => events.failed("the engine has failed");
    this.connect(port2).catch((error) =>
      events.failed(isSecureContext ? String(error) : "this page needs an https address"),
    );
  }

  private async connect(port: MessagePort): Promise<void> {
    await this.context.audioWorklet.addModule(new URL("worklet.js", import.meta.url));
    const node = new AudioWorkletNode(this.context, "sough", {
      numberOfInputs: 0,
      outputChannelCount: [2],
    });
    node.port.postMessage(port, [port]);
    node.connect(this.context.destination);
  }

  send(request: Request): void {
    this.requestsSent += 1;
    this.worker.postMessage(request);
  }

  close(): void {
    this.worker.terminate();
    this.context.onstatechange = null;
    if (this.context.state !== "closed") void this.context.close();
  }
}
