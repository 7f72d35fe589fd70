// Keeps every file of one version, so that the player works offline. A new version takes over once
// every window of the old one has closed, so the two never mix.

const worker = self as unknown as ServiceWorkerGlobalScope;
/** `cargo xtask web` puts these two at the top. */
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
  return (
    (await caches.match(request, { cacheName: CACHE, ignoreSearch: true, ignoreVary: true })) ??
    fetch(request)
  );
}

worker.addEventListener("install", (event) => event.waitUntil(store()));
worker.addEventListener("activate", (event) => event.waitUntil(takeOver()));
worker.addEventListener("fetch", (event) => event.respondWith(serve(event.request)));
