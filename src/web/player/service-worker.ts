// Keeps every file of one version, so that the player works offline. A new version takes over once
// every window of the old one has closed, so the two never mix, or when the listener asks for it.

const worker = self as unknown as ServiceWorkerGlobalScope;
/** `cargo xtask web` puts these two at the top. The learner is not among the files, and is kept once it is used. */
declare const FILES: string[];
declare const VERSION: string;

const PREFIX = `sough ${worker.registration.scope} `;
const CACHE = PREFIX + VERSION;

async function store(): Promise<void> {
  const requests = ["./", ...FILES].map((file) => new Request(file, { cache: "no-cache" }));
  await (await caches.open(CACHE)).addAll(requests);
}

async function takeOver(): Promise<void> {
  const old = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(old.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

async function serve(request: Request): Promise<Response> {
  const kept = await caches.match(request, {
    cacheName: CACHE,
    ignoreSearch: true,
    ignoreVary: true,
  });
  const response = kept ?? (await fetch(request));
  if (!kept && response.ok && request.url.endsWith(".wasm"))
    void (await caches.open(CACHE)).put(request, response.clone()).catch(() => {});
  return response;
}

worker.addEventListener("install", (event) => event.waitUntil(store()));
worker.addEventListener("activate", (event) => event.waitUntil(takeOver()));
worker.addEventListener("message", () => void worker.skipWaiting());
worker.addEventListener("fetch", (event) => event.respondWith(serve(event.request)));
