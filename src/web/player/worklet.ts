// The audio thread. It takes requests for the engine, and reports a refusal, or that everything has faded
// out.

import { Engine } from "./wasm.js";

declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}
declare function registerProcessor(name: string, processor: unknown): void;

export interface Options {
  code: ArrayBuffer;
  /** Handled before the first block. */
  requests: Uint8Array[];
}

class Processor extends AudioWorkletProcessor {
  private readonly engine: Engine;
  private handled = 0;
  /** How many requests had been handled when silence was last reported. */
  private reported = 0;

  constructor({ processorOptions }: { processorOptions: Options }) {
    super();
    const module = new WebAssembly.Module(processorOptions.code);
    this.engine = new Engine(new WebAssembly.Instance(module));
    const handle = (request: Uint8Array): void => {
      this.handled += 1;
      try {
        this.engine.ask(request);
      } catch (error) {
        this.port.postMessage(String(error));
      }
    };
    processorOptions.requests.forEach(handle);
    this.port.onmessage = ({ data }: MessageEvent<Uint8Array>) => handle(data);
  }

  process(_inputs: Float32Array[][], outputs: Float32Array[][]): boolean {
    if (outputs[0]) this.engine.render(outputs[0]);
    if (this.reported !== this.handled && this.engine.isSilent()) {
      this.reported = this.handled;
      this.port.postMessage(this.handled);
    }
    return true;
  }
}

registerProcessor("sough", Processor);
