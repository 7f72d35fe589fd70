// Serves the built player on this machine, and opens it in Chromium. `cargo xtask test` names the
// player's folder, the command and the browser in the environment.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, extname, join } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

export const FOLDER = process.env.SOUGH_PLAYER;
export const RATE = 48_000;
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

/** Under a folder, as GitHub Pages would. `change` may give other content for a file, or `null` for none. */
export async function serve(change = (_name, content, _request) => content) {
  const server = createServer(async (request, response) => {
    const { url } = request;
    const name = url.endsWith("/") ? "index.html" : basename(url);
    const content = await change(
      name,
      await readFile(join(FOLDER, name)).catch(() => null),
      request,
    );
    const type = TYPES[extname(name)] ?? "application/octet-stream";
    response
      .writeHead(content ? 200 : 404, { "content-type": type, "cache-control": "no-store" })
      .end(content);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  return { address: `http://127.0.0.1:${server.address().port}/sough/`, stop };
}

export function launch(flags = []) {
  return chromium.launch({
    executablePath: process.env.SOUGH_CHROMIUM,
    args: [
      "--disable-quic",
      "--use-fake-device-for-media-stream",
      "--use-fake-ui-for-media-stream",
      ...flags,
    ],
  });
}

/** A phone's window, whose sound `peak()` measures. Any error on the page ends up in `errors`. */
export async function newPage(browser) {
  const context = await browser.newContext({
    viewport: { width: 360, height: 740 },
    hasTouch: true,
  });
  context.setDefaultTimeout(60_000);
  await context.addInitScript(() => {
    const connect = AudioNode.prototype.connect;
    AudioWorkletNode.prototype.connect = function (target) {
      window.meter = connect.call(
        this,
        new AnalyserNode(this.context, {
          channelCount: 1,
          channelCountMode: "explicit",
          channelInterpretation: "discrete",
        }),
      );
      return connect.call(this, target);
    };
    window.peak = () => {
      const samples = new Float32Array(2048);
      if (window.meter?.context.state === "running") window.meter.getFloatTimeDomainData(samples);
      return Math.max(...samples);
    };
    window.decibels = () => {
      const samples = new Float32Array(2048);
      window.meter.getFloatTimeDomainData(samples);
      return 10 * Math.log10(samples.reduce((sum, it) => sum + it * it, 0) / samples.length);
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
  await page.waitForSelector("body.ready:not([inert])");
}

/** Starts a browser and a server for a file of tests. `inPage` adds a test that has a page of its own. */
export async function setUp(flags) {
  const [browser, server] = [await launch(flags), await serve()];
  after(() => Promise.all([browser.close(), server.stop()]));
  const inPage = (name, hash, work) =>
    test(name, async () => {
      const page = await newPage(browser);
      await open(page, server.address + hash);
      await work(page).finally(() => page.context().close());
      assert.deepEqual(page.errors, []);
    });
  return { browser, server, inPage };
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const card = (page, id) => page.locator(`[data-sound=${id}]`);
export const lastMix = (page) => page.evaluate(() => localStorage.getItem("sough.last"));
export const frozen = (name) =>
  readFileSync(new URL(`frozen/${name}`, import.meta.url), "utf8").trim();

/** Late enough not to be the second of a double tap. */
export async function tap(target) {
  await target.page().waitForTimeout(550);
  await target.tap();
}

export async function middleOf(target) {
  await target.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await target.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

export async function doubleTap(target) {
  const [page, { x, y }] = [target.page(), await middleOf(target)];
  const session = await page.context().newCDPSession(page);
  await page.waitForTimeout(550);
  // With their own times, so that a busy machine does not draw the two apart.
  const start = Date.now() / 1000;
  for (const [type, delay] of [
    ["touchStart", 0],
    ["touchEnd", 0.04],
    ["touchStart", 0.16],
    ["touchEnd", 0.2],
  ]) {
    const touchPoints = type === "touchStart" ? [{ x, y }] : [];
    await session.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp: start + delay });
  }
  await page.waitForTimeout(500);
}

/** Polls, since the page's policy forbids the script that Playwright would wait with. */
export async function until(page, isSo) {
  for (let tries = 0; !(await page.evaluate(isSo)); tries++) {
    if (tries > 900) throw new Error(`gave up waiting for ${isSo}`);
    await page.waitForTimeout(100);
  }
}

export const sounds = (page) => until(page, () => peak() > 0.01);

export function loudness(words) {
  const input = sough(`render ${words} --format f32 -o -`);
  return JSON.parse(
    execFileSync(process.env.SOUGH_COMMAND, ["analyze", "--json", "-"], { input, stdio: "pipe" }),
  ).lufs;
}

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
