import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import {
  button,
  card,
  FOLDER,
  frozen,
  largestDifference,
  lastMix,
  newPage,
  open,
  RATE,
  samplesOf,
  serve,
  setUp,
  sough,
  sounds,
  tap,
  until,
} from "./support.js";

const { browser, server, inPage } = await setUp();

/** A quarter of a second after the fade, from the engine in the page, interleaved. */
async function inEngine([text, rate]) {
  const [{ Engine, BLOCK_FRAMES }, { fromText }] = await Promise.all(
    ["./wasm.js", "./mix.js"].map((file) => import(new URL(file, location.href))),
  );
  window.code ??= await (await fetch("sough.wasm")).arrayBuffer();
  const engine = await Engine.load(window.code);
  window.list ??= engine.askFor({ do: "catalog" });
  const mix = fromText(text, new Map(window.list.map((sound) => [sound.id, sound])));
  engine.ask({ do: "play", mix, sampleRate: rate, starts: true });
  const [block, samples] = [new Float32Array(2 * BLOCK_FRAMES), []];
  while (samples.length < 2.5 * rate) {
    engine.render(block);
    for (let at = 0; at < BLOCK_FRAMES; at++) samples.push(block[at], block[BLOCK_FRAMES + at]);
  }
  return new Uint8Array(Float32Array.from(samples.slice(2 * rate, 2.5 * rate)).buffer).toBase64();
}

async function soundOf(page, text) {
  const bytes = Buffer.from(await page.evaluate(inEngine, [text, RATE]), "base64");
  return samplesOf(bytes, RATE / 4, Float32Array);
}

async function assertSameAsCommand(page, parts, flags) {
  const a = await soundOf(page, `v=1&seed=7&${parts}&of=${parts.split("&").length}`);
  const theirs = sough(`render ${flags} --seed 7 -d 1.25 --format f32 -o -`);
  const b = samplesOf(theirs, RATE / 4, Float32Array);
  assert.ok(
    a.some((sample) => sample !== 0),
    `${flags} is silent`,
  );
  assert.ok(largestDifference(a, b) < 1e-5, `${flags} differs by ${largestDifference(a, b)}`);
}

inPage("every sound, and a mix, is within -100 dBFS of the command", "", async (page) => {
  const ids = await page.$$eval("[data-sound]", (all) => all.map((it) => it.dataset.sound));
  assert.ok(ids.length > 40);
  for (const id of ids.filter((id) => id !== "custom")) {
    await assertSameAsCommand(page, `sound=${id},0`, id);
  }
  const mix = "sound=rain,0,macro1:0.9&sound=wind,-6";
  await assertSameAsCommand(page, mix, "rain --with wind=-6 --set macro1=0.9");
  const custom = "pink --set layer1.source=spectrum --set layer1.band3=12";
  await assertSameAsCommand(page, "sound=custom,0,layer1.band3:12", custom);
});

test("one tap plays with the network off, and nothing is asked of anyone else", async () => {
  const [own, page, requests] = [await serve(), await newPage(browser), []];
  page.context().on("request", (request) => requests.push(request.url()));
  await open(page, own.address);
  await until(page, () => navigator.serviceWorker.controller !== null);
  own.stop();
  await page.context().setOffline(true);
  await open(page, own.address);
  await page.click("[data-sound=brown]");
  await sounds(page);
  assert.deepEqual(
    requests.filter((url) => !url.replace("blob:", "").startsWith(new URL(own.address).origin)),
    [],
  );
  await page.context().close();
});

test("all but the learner is under 2 MB compressed", () => {
  const names = readdirSync(FOLDER).filter((name) => name !== "learn.wasm");
  const sizes = names.map((name) => gzipSync(readFileSync(join(FOLDER, name))).length);
  assert.ok(sizes.reduce((sum, size) => sum + size) < 2_000_000);
});

inPage(
  "it obeys the lock screen, and recovers from the system's interruptions",
  "",
  async (page) => {
    await button(page, "Play").click();
    await sounds(page);
    for (const interruption of ["suspend", "close"]) {
      await page.evaluate((method) => meter.context[method](), interruption);
      await sounds(page);
    }
    // As Android does for a call.
    await until(page, () => !element.paused);
    await page.evaluate(() => element.pause());
    await until(page, () => meter.context.state === "suspended");
    await page.evaluate(() => element.play());
    await sounds(page);
    await page.evaluate(() => lockScreen.pause());
    await until(page, () => meter.context.state === "suspended");
    assert.equal(await page.evaluate(() => navigator.mediaSession.playbackState), "paused");
    await page.evaluate(() => lockScreen.play());
    await sounds(page);
  },
);

inPage("the sleep timer stops it, and a hidden page is not touched", "", async (page) => {
  await page.click("[data-sound=pink]");
  await sounds(page);
  await page.$eval("#timer", (timer) => timer.add(new Option("3 seconds", "0.05")));
  await page.selectOption("#timer", "0.05");
  await page.evaluate(() => {
    Object.defineProperty(document, "hidden", { value: true, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
    window.changes = 0;
    const all = { subtree: true, childList: true, attributes: true };
    new MutationObserver(() => window.changes++).observe(document.body, all);
  });
  await until(page, () => navigator.mediaSession.playbackState === "paused");
  assert.equal(await page.evaluate(() => window.changes), 0);
  await page.evaluate(
    () => delete document.hidden && document.dispatchEvent(new Event("visibilitychange")),
  );
  assert.ok(await button(page, "Play").isVisible());
});

// A failure in the next two means that someone's link or saved mix would change. Add lines to the files
// in `frozen/`; never change one.
inPage("every sound keeps its name in a link, and its sliders", "", async (page) => {
  const catalog = await page.evaluate(async () => {
    const { Engine } = await import(new URL("wasm.js", location.href));
    const engine = await Engine.load(await (await fetch("sough.wasm")).arrayBuffer());
    return engine.askFor({ do: "catalog" });
  });
  const slider = ({ key, label, min, max, initial }) =>
    `${key} (${label}) ${min}..${max} = ${initial};`;
  const present = catalog.map(({ id, knobs }) => [`${id};`, ...knobs.map(slider)].join(" "));
  const stored = frozen("sounds.txt").split("\n");
  // A line may grow by another slider.
  assert.deepEqual(
    stored.filter((old) => !present.some((line) => line.startsWith(old))),
    [],
  );
  const added = present.filter((line) => !stored.includes(line));
  assert.ok(added.length === 0, `add these lines to frozen/sounds.txt:\n${added.join("\n")}`);
});

/** Projections on three fixed random signals. A change of -80 dBFS RMS shows in them. */
function fingerprint(samples) {
  return [1, 2, 3].map((seed) => {
    let [state, sum] = [seed, 0];
    for (const sample of samples) {
      state = (Math.imul(state, 1664525) + 1013904223) | 0;
      sum += state < 0 ? -sample : sample;
    }
    return sum / Math.sqrt(samples.length);
  });
}

inPage("stored links and saved mixes open whole, and keep their sound", "", async (page) => {
  const wrong = [];
  for (const example of frozen("mixes.txt").split("\n\n")) {
    const [text, title, numbers] = example.split("\n");
    const openWith = async (entries, hash = "") => {
      await page.evaluate((entries) => {
        localStorage.clear();
        Object.assign(localStorage, entries);
      }, entries);
      await page.goto("about:blank");
      await open(page, server.address + hash);
    };
    const opened = async () => {
      assert.equal(await page.textContent("#notice"), "");
      assert.equal(await page.textContent("#now"), title);
      return lastMix(page);
    };
    await openWith({}, `#${text}`);
    const mix = await opened();
    await openWith({ [`sough.saved:${title}`]: text });
    await page.locator("#saved").getByRole("button", { name: title, exact: true }).click();
    assert.equal(await opened(), mix);
    await openWith({ "sough.last": text });
    await button(page, "Play").click();
    assert.equal(await opened(), mix);

    const made = fingerprint(await soundOf(page, mix));
    if (!(largestDifference(made, numbers.split(" ")) < 1e-5)) {
      wrong.push(`${text}\n${title}\n${made.map((number) => number.toFixed(7)).join(" ")}`);
    }
  }
  assert.ok(wrong.length === 0, `these now sound otherwise:\n${wrong.join("\n\n")}`);
});

const NAME = '<img src=x onerror="alert(1)"> & ü';
const LINK = `v=1&seed=7&${new URLSearchParams({ name: NAME })}&sound=rain,-6,macro1:0.3&sound=custom,0,layer1.band1:12&of=2`;

inPage(
  "a link opens whole, its text stays text, and a saved mix survives",
  `#${LINK}`,
  async (page) => {
    assert.equal(await page.textContent("#now"), NAME);
    assert.equal(await page.getByLabel("Level of Rain").inputValue(), "-6");
    assert.equal(await page.getByLabel("Hz of Your own noise").count(), 10);
    await page.getByText("Save, share or export").click();
    await tap(button(page, "Save"));
    await tap(button(page, "Remove Rain"));
    await open(page, server.address);
    assert.equal(await page.textContent("#now"), "Your own noise");
    await tap(button(page, NAME));
    await sounds(page);
    assert.equal(await lastMix(page), LINK);
    assert.equal(await page.locator("img").count(), 0);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  },
);

inPage("a damaged link gets a message and changes nothing", `#${LINK}`, async (page) => {
  for (const [link, words] of [
    [LINK.slice(0, -6), "a part of it is missing"],
    ["v=2", "newer version"],
    ["v=1&seed=7&sound=<b>rian</b>,0&of=1", "no sound called “<b>rian</b>”"],
    ["v=1&seed=7&sound=rain,99&of=1", "from -40 to 6"],
    ["v=1&seed=7&sound=rain,0,volume:24&of=1", "does not have"],
    ["v=1&seed=NaN&sound=rain,0&of=1", "the seed"],
    ["v=1&seed=7&sound=own-1234,0&of=1", "not on this device"],
    ["%", "missing"],
  ]) {
    await page.goto(`${server.address}#${link}`);
    await page.locator("#notice", { hasText: words }).waitFor();
    assert.equal(await lastMix(page), LINK);
  }
});

inPage("the keyboard alone finds a sound, plays it and turns it down", "", async (page) => {
  await page.focus("#search");
  await page.keyboard.type("DEEP brown");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await sounds(page);
  const level = async () => Number((await lastMix(page)).match(/deep-brown,([^&]+)/)[1]);
  const before = await level();
  for (const key of ["Tab", "Enter", "ArrowLeft"]) await page.keyboard.press(key);
  assert.equal(await level(), before - 0.5);
  for (let stop = 0; stop < 12; stop++) {
    await page.keyboard.press("Tab");
    assert.ok(
      await page.evaluate(() => !document.activeElement.closest("#browse")),
      "under the sheet",
    );
  }
  await page.getByLabel("Level of Deep brown").press("Escape");
  assert.equal(await page.evaluate(() => document.activeElement.ariaLabel), "Adjust Deep brown");
});

inPage("a search finds what the command finds, in its order", "", async (page) => {
  await page.fill("#search", "beach");
  const shown = await page.$$eval("[data-sound]:visible", (all) =>
    all.map((it) => it.dataset.sound),
  );
  const listed = JSON.parse(sough("presets --json --search beach")).map(({ name }) => name);
  assert.deepEqual(shown, listed);
});

inPage("a scene with its macro moved plays as the command's does", "", async (page) => {
  await assertSameAsCommand(
    page,
    "sound=weather,-3,scene.macro1:0.9",
    "weather --set storm=0.9 --set volume=-3",
  );
});

inPage(
  "scenes lead with their pictures, and twins and technical sounds are under More",
  "",
  async (page) => {
    const ids = (selector) => page.$$eval(selector, (all) => all.map((it) => it.dataset.sound));
    const [shown, scenes] = [
      await ids("[data-sound]:visible"),
      await ids("[data-sound]:has(canvas)"),
    ];
    const listed = JSON.parse(sough("presets --json")).filter(
      ({ category }) => category === "Scenes",
    );
    assert.deepEqual([shown.slice(0, 10), scenes], [scenes, listed.map(({ name }) => name)]);
    assert.ok(
      shown.length < 36 &&
        shown.includes("downpour") &&
        !["rain", "nc-35"].some((id) => shown.includes(id)),
    );
    await until(page, () =>
      [...document.querySelectorAll("canvas")].every(
        (canvas) => new Set(canvas.getContext("2d").getImageData(0, 0, 480, 270).data).size > 50,
      ),
    );
    await tap(card(page, "weather"));
    assert.equal(await page.evaluate(() => document.activeElement.ariaLabel), "Storm of Weather");
    assert.match(await page.textContent("#parts .value"), /^\d+%$/);
  },
);

const isInView = (locator) =>
  locator.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });

inPage("on a phone, the sliders are in reach from far down the list", "", async (page) => {
  for (const each of await page.locator("#categories button").all())
    assert.ok(await isInView(each));
  await button(page, "Noise").click();
  assert.ok(await isInView(page.locator("[data-sound=brown]")));
  await tap(card(page, "brown"));
  await tap(button(page, "Your mix 1 sound"));
  assert.ok(await isInView(page.getByLabel("Level of Brown").locator("..")));
  await page.keyboard.press("Escape");
  await tap(card(page, "custom"));
  const band = page.getByLabel("500 Hz of Your own noise");
  assert.ok(await isInView(band.locator("..")));

  const plain = await lastMix(page);
  await band.fill("6");
  await page.getByLabel("Level of Your own noise").fill("-30");
  assert.match(await lastMix(page), /layer1.band5:6/);
  await tap(button(page, "Reset Your own noise"));
  assert.deepEqual([await band.inputValue(), await lastMix(page)], ["0", plain]);
  await tap(button(page, "Clear the mix"));
  await until(page, () => meter.context.state === "suspended");
  await button(page, "Undo").press("Enter");
  assert.equal(await page.evaluate(() => document.activeElement.id), "play");
  await sounds(page);
  assert.equal(await lastMix(page), plain);
});

inPage("it is dark at night, and good news goes away by itself", `#${LINK}`, async (page) => {
  for (const [time, scheme] of [
    ["20:30", "light"],
    ["21:30", "dark"],
    ["06:30", "dark"],
    ["07:30", "light"],
  ]) {
    await page.clock.setFixedTime(new Date(`2030-01-01T${time}`));
    await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).colorScheme), scheme);
  }
  await page.getByText("Save, share or export").click();
  await tap(button(page, "Save"));
  assert.match(await page.textContent("#notice"), /is saved/);
  await until(page, () => document.getElementById("notice").textContent === "");
});

test("the credits name what the player ships, and no font", () => {
  const credits = readFileSync(join(FOLDER, "THIRD-PARTY.txt"), "utf8");
  assert.match(credits, /^rustfft /m);
  assert.match(credits, /downpour.*: recorded by /);
  assert.doesNotMatch(credits, /Open Font License/i);
});

inPage(
  "an exported loop is the command's",
  "#v=1&seed=7&sound=brown,0&sound=fan,-6&of=2",
  async (page) => {
    await page.getByText("Save, share or export").click();
    await page.selectOption("#length", "30");
    const [file] = await Promise.all([
      page.waitForEvent("download"),
      page.fill("#name", "बारिश / ฝนตกหนัก").then(() => button(page, "Export a WAV loop").click()),
    ]);
    assert.equal(file.suggestedFilename(), "बारिश-ฝนตกหนัก.wav");
    const theirs = sough("render brown --with fan=-6 --seed 7 --loop -d 30 --format s16 -o -");
    const [a, b] = [readFileSync(await file.path()), theirs].map((it) =>
      samplesOf(it, 30 * RATE, Int16Array),
    );
    assert.ok(largestDifference(a, b) <= 1 && a.some((sample) => sample > 1000));
  },
);

inPage(
  "an export shows its progress, and can be canceled",
  "#v=1&seed=7&sound=weather,0&of=1",
  async (page) => {
    await page.getByText("Save, share or export").click();
    await page.selectOption("#length", "300");
    await tap(button(page, "Export a WAV loop"));
    await until(page, () => document.getElementById("progress").value > 0);
    await tap(button(page, "Cancel"));
    while (page.workers().length > 0) await page.waitForTimeout(100);
    assert.deepEqual(
      [await page.isVisible("#task"), await page.textContent("#notice")],
      [false, ""],
    );
  },
);

inPage(
  "a link may end a sentence, and a copied one has the typed name",
  `#${LINK}).`,
  async (page) => {
    assert.equal(await lastMix(page), LINK);
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await page.getByText("Save, share or export").click();
    await page.fill("#name", "Typed");
    await tap(button(page, "Copy link"));
    assert.match(await page.evaluate(() => navigator.clipboard.readText()), /&name=Typed&/);
  },
);

const EIGHT = "brown pink white fan womb ocean brook gale"
  .split(" ")
  .map((id) => `sound=${id},-20`)
  .join("&");

inPage(
  "the notice of a ninth sound goes when there is room",
  `#v=1&seed=7&${EIGHT}&of=8`,
  async (page) => {
    await page.keyboard.press("Escape");
    await tap(card(page, "hearth"));
    assert.match(await page.textContent("#notice"), /room for 8/);
    await tap(button(page, "Your mix 8 sounds"));
    await tap(button(page, "Remove Gale"));
    assert.equal(await page.textContent("#notice"), "");
  },
);

inPage("the credits fit a phone, and the sound plays on", "", async (page) => {
  await tap(card(page, "pink"));
  await tap(button(page, "Credits and licenses"));
  await page.getByText("rustfft", { exact: false }).first().waitFor();
  assert.ok(await page.$eval("#credits", (it) => it.open && it.scrollWidth <= it.clientWidth));
  await sounds(page);
});

test("an open page turns dark at 21:00", async () => {
  const page = await newPage(browser);
  await page.clock.install({ time: new Date("2030-01-01T20:58") });
  await open(page, server.address);
  const scheme = () => page.evaluate(() => getComputedStyle(document.body).colorScheme);
  const before = await scheme();
  await page.clock.runFor("03:00");
  assert.deepEqual([before, await scheme()], ["light", "dark"]);
  await page.context().close();
});

test("a download that fails says so, and can be tried again", async () => {
  for (const [missing, words] of [
    ["sough.wasm", "could not be downloaded"],
    ["app.js", "not finished loading"],
  ]) {
    let fails = true;
    const [own, page] = [
      await serve((name, content) => (fails && name === missing ? null : content)),
      await newPage(browser),
    ];
    await page.goto(own.address);
    await page.getByText(words).waitFor();
    fails = false;
    await page.getByText("try again").click();
    await page.waitForSelector("body.ready");
    await page.context().close();
    own.stop();
  }
});

test("a link that needs a waiting update opens in it", async () => {
  let isNew = false;
  const next = {
    "service-worker.js": ['VERSION = "', 'VERSION = "next'],
    "mix.js": ["VERSION = 1", "VERSION = 2"],
  };
  const own = await serve((name, content) =>
    isNew && next[name] ? `${content}`.replace(...next[name]) : content,
  );
  const page = await newPage(browser);
  await open(page, own.address);
  await until(page, () => navigator.serviceWorker.controller !== null);
  isNew = true;
  await page.goto(`${own.address}#v=2&seed=7&name=Later&sound=pink,0&of=1`);
  await button(page, "Update").click();
  await page.locator("#now", { hasText: "Later" }).waitFor();
  await page.context().close();
  own.stop();
});
