// The audio thread. It only copies out the blocks that a worker has rendered ahead, and hands each back
// when it is done with it. So no call takes long, whatever the engine has to set up.

declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}
declare function registerProcessor(name: string, processor: unknown): void;

/** A block that has been played, and whether that has left none. */
export type Returned = [Float32Array<ArrayBuffer>, boolean];

class Processor extends AudioWorkletProcessor {
  /** Each holds the left channel, and then the right. */
  private readonly blocks: Float32Array<ArrayBuffer>[] = [];
  private played = 0;
  private worker: MessagePort | undefined;

  constructor() {
    super();
    this.port.onmessage = ({ data }: MessageEvent<MessagePort>) => {
      this.worker = data;
      data.onmessage = (message) => this.blocks.push(message.data);
    };
  }

  process(_inputs: Float32Array[][], outputs: Float32Array[][]): boolean {
    const [block, left, right] = [this.blocks[0], outputs[0]?.[0], outputs[0]?.[1]];
    if (!block || !left || !right) return true;
    const frames = block.length / 2;
    for (let at = 0; at < left.length; at++, this.played++) {
      left[at] = block[this.played] ?? 0;
      right[at] = block[frames + this.played] ?? 0;
    }
    if (this.played >= frames) {
      this.played = 0;
      this.blocks.shift();
      this.worker?.postMessage([block, this.blocks.length === 0] satisfies Returned, [
        block.buffer,
      ]);
    }
    return true;
  }
}

registerProcessor("sough", Processor);
