// Never a sudden loud sound.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import {
  button,
  card,
  doubleTap,
  frozen,
  lastMix,
  loudness,
  middleOf,
  open,
  setUp,
  tap,
  until,
} from "./support.js";

const { server, inPage } = await setUp();
const WHITE = "v=1&seed=7&sound=white,-25&of=1";

async function swipe(page, { x, y }, [across, down]) {
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", { x, y });
  for (let step = 1; step <= 10; step++)
    await touch("touchMove", { x: x + (across * step) / 10, y: y + (down * step) / 10 });
  await touch("touchEnd");
}

async function setTimer(page, seconds) {
  await page.$eval(
    "#timer",
    (timer, minutes) => timer.add(new Option("Soon", minutes)),
    `${seconds / 60}`,
  );
  await page.selectOption("#timer", { label: "Soon" });
}

inPage(
  "a finger moves a slider only by dragging along it, and from where it stood",
  `#${WHITE}`,
  async (page) => {
    const { x, y } = await middleOf(page.getByLabel("Level of White"));
    await swipe(page, { x: x + 60, y }, [12, -120]);
    await page.touchscreen.tap(x + 60, y);
    assert.equal(await lastMix(page), WHITE);
    await swipe(page, { x: x + 40, y }, [30, 3]);
    const level = await page.getByLabel("Level of White").inputValue();
    assert.ok(level > -22 && level < -15, level);
  },
);

inPage(
  "a slider raises the level by at most 12 dB a second",
  "#v=1&seed=7&sound=white,-40&of=1",
  async (page) => {
    await tap(button(page, "Play"));
    await until(page, () => window.meter && decibels() > -60.5);
    await page.evaluate(() => {
      window.course = [];
      setInterval(() => course.push([meter.context.currentTime, decibels()]), 100);
    });
    await page.getByLabel("Level of White").fill("0");
    await until(page, () => decibels() > -20.5);
    const course = (await page.evaluate(() => window.course)).filter(([, db]) => db > -61);
    for (const [time, db] of course) {
      const [then, later] = course.find(([other]) => other > time + 1) ?? [time + 1, db];
      assert.ok((later - db) / (then - time) < 12, `from ${db} to ${later} dB in ${then - time} s`);
    }
  },
);

inPage(
  "last night's sound plays as it was left, with its timer and volume",
  `#${WHITE}`,
  async (page) => {
    await page.selectOption("#timer", { label: "8 h" });
    await page.getByLabel("Volume").fill("-6");
    await open(page, server.address);
    await tap(card(page, "white"));
    await until(page, () => window.meter && Math.abs(decibels() + 51) < 0.2);
    assert.deepEqual([await lastMix(page), await page.textContent("#state")], [WHITE, "8 h left"]);
    await tap(card(page, "white"));
    assert.match(await lastMix(page), /of=0/);
    await open(page, server.address);
    await tap(card(page, "white"));
    assert.equal(await lastMix(page), WHITE);
  },
);

inPage("it stays off though a slider moves as the timer ends", `#${WHITE}`, async (page) => {
  await setTimer(page, 2);
  await tap(button(page, "Play"));
  await page.$eval("#parts input", (slider) =>
    setInterval(() => slider.dispatchEvent(new Event("input")), 20),
  );
  await until(page, () => meter.context.currentTime > 1 && meter.context.state === "suspended");
  assert.ok(await button(page, "Play").isVisible());
});

for (const [how, end] of [
  ["its element", () => element.play()],
  ["the lock screen", () => lockScreen.play()],
]) {
  inPage(
    `after an interruption in the last fade, ${how} brings back only what was left`,
    "#v=1&seed=7&sound=white,0&of=1",
    async (page) => {
      await setTimer(page, 12);
      await tap(button(page, "Play"));
      await until(
        page,
        () => window.meter?.context.currentTime > 10 && element.pause() === undefined,
      );
      await until(page, () => meter.context.state === "suspended");
      await page.evaluate(() => {
        [window.loudest, window.resumed] = [-200, meter.context.currentTime];
        setInterval(() => {
          window.loudest = Math.max(loudest, decibels());
        }, 20);
      });
      await page.evaluate(end);
      await until(
        page,
        () => meter.context.currentTime > resumed && meter.context.state === "suspended",
      );
      const [loudest, seconds] = await page.evaluate(() => [
        window.loudest,
        meter.context.currentTime - resumed,
      ]);
      assert.ok(loudest < -26 && seconds < 6, `${loudest} dBFS, for ${seconds} s`);
    },
  );
}

inPage(
  "neither a tap beside the sheet nor a double tap does more than was meant",
  "",
  async (page) => {
    await doubleTap(card(page, "custom"));
    const mix = await lastMix(page);
    assert.match(mix, /sound=custom,[-\d.]+&of=1/);
    await page.touchscreen.tap(90, 90);
    await page.locator("#mix-body").waitFor({ state: "hidden" });
    assert.equal(await lastMix(page), mix);
    await doubleTap(card(page, "brown"));
    assert.match(await lastMix(page), /sound=brown.*of=2/);
  },
);

inPage("new sounds start within 2 LU of each other", "", async (page) => {
  const levels = readFileSync(new URL("../src/levels.txt", import.meta.url), "utf8");
  const ids = (text) =>
    text
      .trim()
      .split("\n")
      .map((line) => line.split(/[ ;]/)[0]);
  assert.deepEqual(ids(levels), ids(frozen("sounds.txt")), "run tests/levels.js");
  const steady = ["brown", "white", "pink", "fan", "brook", "downpour", "railway", "hearth"];
  for (const id of steady) await tap(card(page, id));
  const parts = new URLSearchParams(await lastMix(page))
    .getAll("sound")
    .map((part) => part.split(","));
  const heard = parts.map(([id, level]) => loudness(`${id} --seed 9 -d 20`) + Number(level));
  assert.ok(heard.length === 8 && Math.max(...heard) - Math.min(...heard) < 2, `${heard}`);
});

const DEEP = [
  "brown",
  "deep-brown",
  "womb",
  "aircraft-cabin",
  "underwater",
  "engine",
  "sleeper-car",
  "night-swell",
];

inPage(
  "eight deep sounds at full level are turned down, with under 0.1% distortion",
  "",
  async (page) => {
    const played = await page.evaluate(async (ids) => {
      const { Engine, BLOCK_FRAMES } = await import(new URL("wasm.js", location.href));
      const code = await (await fetch("sough.wasm")).arrayBuffer();
      const play = async (level) => {
        const [engine, block] = [await Engine.load(code), new Float32Array(2 * BLOCK_FRAMES)];
        engine.ask({
          do: "play",
          mix: { seed: 7, parts: ids.map((id) => ({ id, level, knobs: {} })) },
          sampleRate: 48_000,
          starts: true,
        });
        return Array.from({ length: 350 }, () => {
          engine.render(block);
          return block.slice(0, BLOCK_FRAMES);
        }).slice(100);
      };
      // The quiet mix is untouched. Distortion is what a gain that runs straight through each block cannot explain.
      const [loud, quiet] = [await play(6), await play(-34)];
      const dot = (a, b) => a.reduce((sum, it, at) => sum + it * b[at], 0);
      let [wrong, all, clean] = [0, 0, 0];
      for (const [at, a] of loud.entries()) {
        const b = quiet[at];
        const ramp = b.map((it, frame) => it * (frame / BLOCK_FRAMES - 0.5));
        const share = dot(ramp, b) / dot(b, b);
        const slope = ramp.map((it, frame) => it - share * b[frame]);
        wrong += dot(a, a) - dot(a, b) ** 2 / dot(b, b) - dot(a, slope) ** 2 / dot(slope, slope);
        [all, clean] = [all + dot(a, a), clean + 1e4 * dot(b, b)];
      }
      return {
        distortion: Math.sqrt(wrong / all),
        gain: all / clean,
        peak: Math.max(...loud.map((it) => Math.max(...it))),
      };
    }, DEEP);
    assert.ok(
      played.distortion < 0.001 && played.gain < 0.7 && played.peak <= 1,
      JSON.stringify(played),
    );
  },
);
