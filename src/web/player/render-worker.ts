// Runs the engine a little ahead of the audio thread. It needs no timer, which would slow down while the
// screen is off: each block that comes back asks for the next.

import { BLOCK_FRAMES, Engine, type Request } from "./wasm.js";
import type { Returned } from "./worklet.js";

export interface Start {
  code: ArrayBuffer;
  /** Leads to the worklet. */
  port: MessagePort;
}

/** How many requests had been handled when all had faded out, or why one was refused. */
export type Report = number | string;

/** In blocks. The lead starts at a third of a second, and grows on a device that falls behind. */
const [FIRST_LEAD, LONGEST_LEAD] = [8, 40];

async function start({ code, port }: Start): Promise<(request: Request) => void> {
  const engine = await Engine.load(code);
  let [lead, away, handled, sounds] = [FIRST_LEAD, 0, 0, ""];
  const renderAhead = (blocks: number, spare?: Float32Array<ArrayBuffer>): void => {
    for (let block = spare; away < blocks && !engine.isSilent(); away++, block = undefined) {
      block ??= new Float32Array(2 * BLOCK_FRAMES);
      engine.render(block);
      port.postMessage(block, [block.buffer]);
    }
    if (away === 0) postMessage(handled satisfies Report);
  };
  port.onmessage = ({ data: [block, ranDry] }: MessageEvent<Returned>) => {
    away -= 1;
    if (ranDry && !engine.isSilent()) lead = Math.min(lead + FIRST_LEAD / 2, LONGEST_LEAD);
    renderAhead(lead, block);
  };
  return (request) => {
    const ids = request.do === "play" ? request.mix.parts.map(({ id }) => id) : [];
    // Setting up a new sound takes time, which must not eat into the lead.
    if (away > 0 && ids.some((id) => !sounds.includes(`,${id},`))) renderAhead(lead + FIRST_LEAD);
    if (ids.length > 0) sounds = `,${ids},`;
    handled += 1;
    engine.ask(request);
    // A start is followed by its timer, which may be in its last fade already.
    if (request.do !== "play" || !request.starts) renderAhead(lead);
  };
}

let ready: ReturnType<typeof start> | undefined;

self.onmessage = ({ data }: MessageEvent<Start | Request>) => {
  if ("code" in data) ready = start(data);
  else
    ready
      ?.then((handle) => handle(data))
      .catch((error) => postMessage(String(error) satisfies Report));
};
