// Downloads one of the player's own files, and gives up on a connection that stands still.

const STALL_MILLISECONDS = 20_000;

export class DownloadError extends Error {}

export async function fetchFile(name: string): Promise<ArrayBuffer> {
  const controller = new AbortController();
  let timer = 0;
  const watch = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => controller.abort(), STALL_MILLISECONDS);
  };
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  try {
    watch();
    const { ok, body } = await fetch(new URL(name, import.meta.url), { signal: controller.signal });
    if (!ok || !body) throw new Error();
    const reader = body.getReader();
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      chunks.push(part.value);
      watch();
    }
  } catch {
    throw new DownloadError("a part of the page could not be downloaded, so check the connection");
  } finally {
    clearTimeout(timer);
  }
  return new Blob(chunks).arrayBuffer();
}
