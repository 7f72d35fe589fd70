// The main jobs in three browsers as they come, playing in real time into a sound server of our own.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { largestDifference, samplesOf, serve, sough } from "./support.js";

const LISTENER = `registerProcessor("listener", class extends AudioWorkletProcessor {
  left = [];
  process([input], [output]) {
    input.forEach((side, at) => output[at].set(side));
    if (this.left.push(...(input[0] ?? [])) >= 4096) this.port.postMessage(this.left.splice(0));
    return true;
  }
});`;
const FIREFOX_SETTINGS = {
  "media.autoplay.default": 0,
  "media.cubeb.sandbox": false,
  // It asks no other host for anything.
  "network.dns.disabled": true,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
};
const isRoot = process.getuid?.() === 0;

function miniBrowser() {
  const paths = readdirSync("/usr/lib").flatMap((folder) =>
    ["4.1", "4.0"].map((it) => `/usr/lib/${folder}/webkit2gtk-${it}/MiniBrowser`),
  );
  return paths.find(existsSync) ?? "MiniBrowser";
}

const BROWSERS = {
  Chromium: (home) => [
    process.env.SOUGH_CHROMIUM,
    "--headless",
    "--autoplay-policy=no-user-gesture-required",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--no-first-run",
    `--user-data-dir=${home}`,
    ...(isRoot ? ["--no-sandbox"] : []),
  ],
  Firefox: (home) => ["firefox-esr", "--headless", "--profile", home],
  WebKit: () => ["xvfb-run", "-a", miniBrowser(), "--autoplay-policy=allow"],
};

/** Runs the scenario, and returns what it has posted, by name. */
async function perform(command) {
  const [home, posted, started] = [mkdtempSync(join(tmpdir(), "sough-")), {}, []];
  writeFileSync(
    join(home, "user.js"),
    Object.entries(FIREFOX_SETTINGS)
      .map((it) => `user_pref(${JSON.stringify(it).slice(1, -1)});\n`)
      .join(""),
  );
  const added = {
    "scenario.js": readFileSync(new URL("scenario.js", import.meta.url)),
    "listener.js": LISTENER,
    "rain.wav":
      sough("render rain --seed 3 -d 10 --format s16 --channels 1 -o", join(home, "rain.wav")) &&
      readFileSync(join(home, "rain.wav")),
  };
  const server = await serve(async (name, content, request) => {
    if (request.method === "POST") posted[name] = await buffer(request);
    if (name === "index.html")
      return `${content}`.replace(
        "<script",
        '<script type="module" src="scenario.js"></script><script',
      );
    return added[name] ?? content;
  });
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    XDG_RUNTIME_DIR: home,
    GIO_USE_VFS: "local",
    NO_AT_BRIDGE: "1",
  };
  const start = ([program, ...words]) =>
    started.unshift(spawn(program, words, { env, detached: true, stdio: "ignore" }));
  try {
    start([
      "pulseaudio",
      "-n",
      "--exit-idle-time=-1",
      "-L",
      "module-null-sink rate=48000",
      "-L",
      "module-native-protocol-unix",
    ]);
    for (let tries = 0; tries < 100 && !existsSync(join(home, "pulse/native")); tries++)
      await setTimeout(100);
    start([...command(home), `${server.address}#v=1&seed=7&sound=downpour,0&of=1`]);
    for (let tries = 0; tries < 2400 && !posted.result; tries++) await setTimeout(100);
    return posted;
  } finally {
    for (const child of started.filter(({ exitCode }) => exitCode === null)) {
      process.kill(-child.pid);
      await once(child, "exit");
    }
    server.stop();
    rmSync(home, { recursive: true, maxRetries: 20 });
  }
}

for (const [name, command] of Object.entries(BROWSERS)) {
  test(`${name} plays the command's samples, mixes, saves, sleeps and learns`, async () => {
    const posted = await perform(command);
    assert.deepEqual(JSON.parse(posted.result ?? "null"), {
      now: "Downpour + Weather + Mine",
      saved: "Downpour + Weather",
      paintings: 10,
    });
    const [key, bytes] = Object.entries(posted).find(([key]) => key.startsWith("played-"));
    const rate = Number(key.split("-")[1]);
    // A busy machine may leave a gap, but no block may be lost or changed.
    const ours = new Float32Array(Uint8Array.from(bytes).buffer)
      .filter(Boolean)
      .subarray(1.5 * rate, 2.5 * rate);
    const file = sough(`render downpour --seed 7 -d 3 --rate ${rate} --format f32 -o -`);
    const theirs = samplesOf(file, 3 * rate, Float32Array).filter((_, at) => at % 2 === 0);
    const from = theirs.findIndex(
      (_, at) => largestDifference(ours.subarray(0, 8), theirs.subarray(at, at + 8)) < 1e-5,
    );
    assert.ok(
      from > 0 && largestDifference(ours, theirs.subarray(from)) < 1e-5,
      `from frame ${from}`,
    );
  });
}
