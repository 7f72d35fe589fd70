// Finding and making elements. Text only ever enters the page as text.

const BRIEF_MILLISECONDS = 5000;

export function find<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** A button that shows one of the page's icons and has `label` for its name. */
export function iconButton(icon: string, label: string, onclick: () => void): HTMLButtonElement {
  const button = make("button", {
    type: "button",
    className: `icon ${icon}`,
    title: label,
    onclick,
  });
  button.setAttribute("aria-label", label);
  return button;
}

/** Shows a message until it is dismissed or replaced, and has a screen reader say it. */
export function notify(message: string, action?: { label: string; run: () => void }): void {
  const notice = find("notice");
  const dismiss = (): void => notice.replaceChildren();
  const onclick = (): void => {
    dismiss();
    action?.run();
  };
  const extra = action ? [make("button", { type: "button", onclick }, action.label)] : [];
  notice.replaceChildren(make("p", {}, message), ...extra, iconButton("close", "Dismiss", dismiss));
}

/** Like `notify`, for good news, which goes away by itself. */
export function confirmBriefly(message: string): void {
  notify(message);
  const notice = find("notice");
  const shown = notice.firstChild;
  const expire = (): void => {
    if (document.hidden) document.addEventListener("visibilitychange", expire, { once: true });
    else if (notice.firstChild === shown) notice.replaceChildren();
  };
  setTimeout(expire, BRIEF_MILLISECONDS);
}
