// Serves the built player on this machine, and opens it in Chromium. `cargo xtask test` names the
// player's folder, the command and the browser in the environment.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, extname, join } from "node:path";
import { chromium } from "playwright-core";

export const FOLDER = process.env.SOUGH_PLAYER;
export const RATE = 48_000;
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

/** Under a folder, as GitHub Pages would. */
export async function serve() {
  const server = createServer(async ({ url }, response) => {
    const name = url.endsWith("/") ? "index.html" : basename(url);
    const content = await readFile(join(FOLDER, name)).catch(() => null);
    const type = TYPES[extname(name)] ?? "application/octet-stream";
    response
      .writeHead(content ? 200 : 404, { "content-type": type, "cache-control": "no-store" })
      .end(content);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  return { address: `http://127.0.0.1:${server.address().port}/sough/`, stop };
}

export function launch() {
  return chromium.launch({ executablePath: process.env.SOUGH_CHROMIUM, args: ["--disable-quic"] });
}

/** A phone's window, whose sound `peak()` measures. Any error on the page ends up in `errors`. */
export async function newPage(browser) {
  const context = await browser.newContext({ viewport: { width: 360, height: 740 } });
  context.setDefaultTimeout(120_000);
  await context.addInitScript(() => {
    const connect = AudioNode.prototype.connect;
    AudioWorkletNode.prototype.connect = function (target) {
      window.meter = connect.call(this, new AnalyserNode(this.context));
      return connect.call(this, target);
    };
    window.peak = () => {
      const samples = new Float32Array(2048);
      if (window.meter?.context.state === "running") window.meter.getFloatTimeDomainData(samples);
      return Math.max(...samples);
    };
    const play = HTMLMediaElement.prototype.play;
    HTMLMediaElement.prototype.play = function () {
      window.element = this;
      return play.call(this);
    };
    const setHandler = navigator.mediaSession.setActionHandler.bind(navigator.mediaSession);
    window.lockScreen = {};
    navigator.mediaSession.setActionHandler = (action, handler) => {
      window.lockScreen[action] = handler;
      setHandler(action, handler);
    };
  });
  const page = await context.newPage();
  page.errors = [];
  page.on("pageerror", (error) => page.errors.push(error));
  page.on("console", (message) => message.type() === "error" && page.errors.push(message.text()));
  return page;
}

export async function open(page, address) {
  await page.goto(address);
  await page.waitForSelector("body:not([inert]) [data-sound]");
}

/** Polls, since the page's policy forbids the script that Playwright would wait with. */
export async function until(page, isSo) {
  for (let tries = 0; !(await page.evaluate(isSo)); tries++) {
    if (tries > 1200) throw new Error(`gave up waiting for ${isSo}`);
    await page.waitForTimeout(100);
  }
}

export const sounds = (page) => until(page, () => peak() > 0.01);

export function sough(words, ...more) {
  const options = { maxBuffer: 1 << 28, stdio: ["ignore", "pipe", "ignore"] };
  return execFileSync(process.env.SOUGH_COMMAND, [...words.split(" "), ...more], options);
}

/** The last `frames` of a stereo WAV file, whose data comes last. */
export function samplesOf(file, frames, Samples) {
  return new Samples(
    Uint8Array.from(file.subarray(-2 * frames * Samples.BYTES_PER_ELEMENT)).buffer,
  );
}

export function largestDifference(a, b) {
  return a.reduce((most, sample, index) => Math.max(most, Math.abs(sample - b[index])), 0);
}
