// The one message at the top of the page.

import { find, iconButton, make } from "./dom.js";

const BRIEF_MILLISECONDS = 5000;

export function reason(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function dismiss(): void {
  const notice = find("notice");
  if (notice.contains(document.activeElement)) find("play").focus();
  notice.replaceChildren();
}

/** Shows a message until it is dismissed or replaced, and has a screen reader say it. */
export function notify(message: string, action?: { label: string; run: () => void }): void {
  const onclick = (): void => {
    dismiss();
    action?.run();
  };
  const extra = action ? [make("button", { type: "button", onclick }, action.label)] : [];
  dismiss();
  find("notice").append(make("p", {}, message), ...extra, iconButton("close", "Dismiss", dismiss));
}

/** Shows why `work` has failed, after the words of `failure`, if it does. */
export async function attempt(failure: string, work: () => void | Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    notify(`${failure}: ${reason(error)}.`);
  }
}

/** Where what had the focus is gone, Undo takes it. */
export function offerUndo(message: string, run: () => void): void {
  notify(message, { label: "Undo", run });
  const focused = document.activeElement;
  if (focused === document.body || !focused?.checkVisibility?.())
    find("notice").querySelector("button")?.focus();
}

/** Like `notify`, for good news, which goes away by itself. */
export function confirmBriefly(message: string): void {
  notify(message);
  const shown = find("notice").firstChild;
  const expire = (): void => {
    if (document.hidden) document.addEventListener("visibilitychange", expire, { once: true });
    else if (shown?.isConnected) dismiss();
  };
  setTimeout(expire, BRIEF_MILLISECONDS);
}
