// Prints the figures of docs/player.md. It takes the environment of the tests, less the command.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { card, FOLDER, launch, newPage, open, serve, tap } from "./support.js";

const TEXTURES = ["downpour", "ocean", "thunderstorm", "hearth"];
const [WARM_UP_SECONDS, SECONDS] = [10, 30];

const size = (name) => gzipSync(readFileSync(join(FOLDER, name))).length / 1e6;
const first = readdirSync(FOLDER).filter((name) => name !== "learn.wasm");
const total = first.reduce((sum, name) => sum + size(name), 0);
console.log(
  `In gzip: ${total.toFixed(2)} MB, and ${size("learn.wasm").toFixed(2)} MB for the learner`,
);

const [browser, server] = [await launch(), await serve()];
const [page, session] = [await newPage(browser), await browser.newBrowserCDPSession()];
/** The seconds that all of the browser's processes have worked, and those of sound that were played. */
async function clocks() {
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const worked = processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
  return { worked, played: await page.evaluate(() => meter.context.currentTime) };
}
await open(page, server.address);
for (const id of TEXTURES) await tap(card(page, id));
await page.waitForTimeout(1000 * WARM_UP_SECONDS);
const before = await clocks();
await page.waitForTimeout(1000 * SECONDS);
const after = await clocks();
const share = (after.worked - before.worked) / (after.played - before.played);
console.log(`${TEXTURES.join(", ")}: ${(100 * share).toFixed(1)}% of a core`);
await browser.close();
server.stop();
