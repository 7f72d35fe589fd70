// What the browser keeps: the last mix and the saved ones, each as the text of its link.

const LAST = "sough.last";
const SAVED = "sough.saved:";

/** A browser that refuses storage throws on the very first look at it. */
function attempt<T>(work: (storage: Storage) => T): T | undefined {
  try {
    return work(localStorage);
  } catch {
    return undefined;
  }
}

export function lastMix(): string | undefined {
  return attempt((storage) => storage.getItem(LAST)) ?? undefined;
}

export function keepLastMix(text: string): void {
  attempt((storage) => storage.setItem(LAST, text));
}

/** Each mix has a key of its own, so that two open tabs cannot lose each other's. */
export function savedMixes(): { name: string; text: string }[] {
  const entries = attempt((storage) => Object.entries<string>({ ...storage })) ?? [];
  return entries
    .filter(([key]) => key.startsWith(SAVED))
    .map(([key, text]) => ({ name: key.slice(SAVED.length), text }))
    .sort((a, b) => a.name.localeCompare(b.name));
}

/** Says whether it worked. */
export function saveMix(name: string, text: string): boolean {
  const saved = attempt((storage) => {
    storage.setItem(SAVED + name, text);
    return true;
  });
  void navigator.storage?.persist?.();
  return saved ?? false;
}

export function deleteMix(name: string): void {
  attempt((storage) => storage.removeItem(SAVED + name));
}
