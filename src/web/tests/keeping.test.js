// Never a lost mix, and the listener's own sounds.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import {
  button,
  doubleTap,
  frozen,
  lastMix,
  loudness,
  open,
  setUp,
  sough,
  sounds,
  tap,
  until,
} from "./support.js";

const folder = mkdtempSync(join(tmpdir(), "sough-"));
after(() => rmSync(folder, { recursive: true }));
const RAIN = join(folder, "My rain.wav");
sough("render downpour --seed 3 -d 12 --format s16 --channels 1 -o", RAIN);
const { server, inPage } = await setUp([`--use-file-for-fake-audio-capture=${RAIN}`]);

const pink = (level, name) => `v=1&seed=7&${name ? `name=${name}&` : ""}sound=pink,${level}&of=1`;
const savedNames = (page) => page.locator("#saved-list button:first-child").allTextContents();
const stored = (page, kind) =>
  page.evaluate(
    (start) =>
      Object.entries({ ...localStorage })
        .filter(([key]) => key.startsWith(start))
        .sort()
        .map(([, text]) => text),
    `sough.${kind}:`,
  );

async function reopenWith(page, entries) {
  await page.evaluate((all) => {
    localStorage.clear();
    Object.assign(localStorage, all);
  }, entries);
  await open(page, server.address);
}

async function saveAt(page, level, press = tap) {
  await page.getByLabel("Level of Pink").fill(`${level}`);
  await page.$eval(".keep", (it) => {
    it.open = true;
  });
  await press(button(page, "Save"));
}

inPage("a double tap deletes one mix, which can be restored on another day", "", async (page) => {
  await reopenWith(page, { "sough.saved:A": pink(-1, "A"), "sough.saved:B": pink(-2, "B") });
  await doubleTap(button(page, "Delete A"));
  assert.deepEqual(await savedNames(page), ["B"]);
  await open(page, server.address);
  await tap(page.getByText("History, and deleted"));
  await tap(button(page, "Restore A"));
  assert.deepEqual(await stored(page, "saved"), [pink(-1, "A"), pink(-2, "B")]);
});

inPage(
  "a double tap on Save can be undone, and an old Undo is gone",
  `#${pink(0, "A")}`,
  async (page) => {
    await saveAt(page, -1);
    await saveAt(page, -2, doubleTap);
    await tap(button(page, "Undo"));
    assert.deepEqual(
      [await stored(page, "saved"), await stored(page, "deleted")],
      [[pink(-1, "A")], [pink(-2, "A")]],
    );
    await saveAt(page, -3);
    await page.getByLabel("Level of Pink").fill("-4");
    assert.equal(await button(page, "Undo").count(), 0);
  },
);

inPage(
  "mixes with one automatic name are both kept, with advice where storage may not last",
  `#${pink(0)}`,
  async (page) => {
    await page.evaluate(() => {
      navigator.storage.persist = async () => false;
    });
    for (const level of [-1, -2, -2]) await saveAt(page, level);
    assert.deepEqual(await stored(page, "saved"), [pink(-2, "Pink+2"), pink(-1, "Pink")]);
    assert.ok(await page.isVisible("#fleeting"));
  },
);

inPage("opening a saved mix keeps the present one in the history", "", async (page) => {
  await reopenWith(page, { "sough.saved:A": pink(-1, "A"), "sough.last": pink(-9) });
  await tap(button(page, "A"));
  await open(page, server.address);
  await tap(page.getByText("History, and deleted"));
  await tap(page.locator("#history-list button"));
  assert.equal(await lastMix(page), pink(-9));
});

async function choose(page, name, file) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), tap(button(page, name))]);
  await chooser.setFiles(file);
}

inPage(
  "a recording becomes a sound that mixes, lasts, and travels in the file of mixes",
  "",
  async (page) => {
    const requests = [];
    page.context().on("request", (request) => requests.push([request.method(), request.url()]));
    await until(page, () => navigator.serviceWorker.controller !== null);
    assert.equal(await page.evaluate(async () => await caches.match("learn.wasm")), undefined);
    await choose(page, "Choose a recording", RAIN);
    await until(page, () => document.getElementById("progress").value > 0);
    await sounds(page);
    const [name, ...preset] = (await stored(page, "own"))[0].split("\n");
    writeFileSync(join(folder, "own.toml"), preset.join("\n"));
    assert.ok(
      name === "My rain" && Math.abs(loudness(`${join(folder, "own.toml")} -d 20`) + 23) < 1,
    );
    assert.ok(requests.every(([method, url]) => method === "GET" && url.includes("127.0.0.1")));

    await tap(page.locator("[data-sound=pink]"));
    await tap(button(page, "Your mix 2 sounds"));
    await saveAt(page, -20);
    await page.keyboard.press("Escape");
    const [file] = await Promise.all([
      page.waitForEvent("download"),
      tap(button(page, "Save mixes to a file")),
    ]);
    await reopenWith(page, {});
    await choose(page, "Load mixes from a file", {
      name: "mixes.json",
      mimeType: "application/json",
      buffer: readFileSync(await file.path()),
    });
    await page.getByText("1 mix is loaded").waitFor();
    await open(page, server.address);
    await tap(button(page, "Delete My rain"));
    assert.match(await page.textContent("#notice"), /the saved mix “My rain \+ Pink” plays it/);
    await tap(button(page, "Dismiss"));
    await tap(button(page, "My rain + Pink"));
    await until(page, () => peak() > 0.05);
  },
);

inPage("a recording can be made here and canceled, and a wrong file is named", "", async (page) => {
  await tap(button(page, "Record 20 s"));
  await until(page, () => document.getElementById("progress").value > 0);
  await tap(button(page, "Cancel"));
  const text = { name: "notes.wav", mimeType: "audio/wav", buffer: Buffer.from("no audio") };
  await choose(page, "Choose a recording", text);
  await page.getByText("cannot read it").waitFor();
  await choose(page, "Load mixes from a file", text);
  await page.getByText("notes.wav cannot be loaded: it is not a file of mixes").waitFor();
  await tap(button(page, "Record 20 s"));
  await sounds(page);
  assert.equal((await stored(page, "own")).length, 1);
});

// A failure here means that someone would lose what they have stored. Add files; never change one.
inPage("storage and a file of mixes from version 0.2 open whole", "", async (page) => {
  await reopenWith(page, JSON.parse(frozen("storage-2.json")));
  assert.deepEqual(
    [
      await page.textContent("#now"),
      await page.inputValue("#timer"),
      await page.getByLabel("Volume").inputValue(),
    ],
    ["My hiss", "480", "-6"],
  );
  assert.deepEqual(await savedNames(page), ["Evening"]);
  assert.match(
    (await page.locator("#history-list li").allTextContents()).join("|"),
    /^Old night Deleted.*Restore\|Brown /,
  );
  await tap(page.locator("[data-sound=fan]"));
  assert.match(await lastMix(page), /sound=own-0a1b2c3d,-3&sound=fan,-12,macro1:0.25&/);
  await sounds(page);
  await choose(page, "Load mixes from a file", {
    name: "mixes.json",
    mimeType: "application/json",
    buffer: Buffer.from(frozen("mixes-1.json")),
  });
  await page.getByText("1 mix is loaded").waitFor();
  assert.deepEqual(
    [await savedNames(page), (await stored(page, "own")).length],
    [["Evening", "Evening 2"], 2],
  );
});

inPage(
  "a mix that is built in one tab outlasts playing in another",
  `#${pink(-9)}`,
  async (page) => {
    const other = await page.context().newPage();
    await open(other, page.url());
    await page.getByLabel("Level of Pink").fill("-3");
    await until(other, () => localStorage["sough.last"].includes("pink,-3"));
    await tap(button(other, "Play"));
    assert.deepEqual(await stored(other, "earlier"), [pink(-3)]);
  },
);
