// Loads the engine and starts the page.

import { App } from "./app.js";
import { notify } from "./dom.js";
import { emptyMix, type Sound } from "./mix.js";
import { Playback } from "./playback.js";
import { Engine, encode } from "./wasm.js";

/** Browsers take a shorter sound for an alert, and give it no lock-screen controls. */
const SILENCE_SECONDS = 10;

async function start(): Promise<void> {
  const response = await fetch(new URL("sough.wasm", import.meta.url));
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const code = await response.arrayBuffer();
  const engine = await Engine.load(code);
  const sounds = engine.askFor<Sound[]>({ do: "catalog" });
  const search = (words: string): string[] => engine.askFor({ do: "search", words });
  const silence = engine.ask(
    encode({ do: "export", mix: emptyMix(), seconds: SILENCE_SECONDS, sampleRate: 8000 }),
  );
  const playback = new Playback(code, new Blob([silence], { type: "audio/wav" }));
  new App(code, new Map(sounds.map((sound) => [sound.id, sound])), playback, search);
  document.body.inert = false;
  // Without it the page still works, only not offline.
  navigator.serviceWorker?.register("service-worker.js").catch(() => {});
}

document.body.inert = true;
start().catch((error: unknown) => {
  document.body.inert = false;
  notify(`Sough could not start. It needs a browser from 2024 or later. (${error})`);
});
