// Loads the engine and starts the page.

import { App } from "./app.js";
import { find } from "./dom.js";
import { DownloadError, fetchFile } from "./fetching.js";
import { notify, reason } from "./notice.js";
import { Engine } from "./wasm.js";

async function start(): Promise<void> {
  const code = await fetchFile("sough.wasm");
  new App(code, await Engine.load(code));
  // Without it the page still works, only not offline.
  navigator.serviceWorker?.register("service-worker.js").catch(() => {});
}

// From here on, this script reports any failure itself.
find("stuck").remove();
document.body.inert = true;
try {
  await start();
  document.body.classList.add("ready");
} catch (error) {
  find("now").textContent = "Not loaded";
  const cause =
    error instanceof DownloadError
      ? reason(error)
      : `it needs a browser from 2024 or later (${reason(error)})`;
  notify(`Sough could not start: ${cause}.`, { label: "Try again", run: () => location.reload() });
}
document.body.inert = false;
