// Finding and making elements. Text only ever enters the page as text.

const DOUBLE_TAP = { milliseconds: 500, pixels: 24 };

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

/** Has the button with this ID ask for a file, by way of the hidden field after it. */
export function onFile(id: string, use: (file: File) => void): void {
  const field = find(id).nextElementSibling as HTMLInputElement;
  find(id).onclick = () => field.click();
  field.onchange = () => {
    const file = field.files?.[0];
    field.value = "";
    if (file) use(file);
  };
}

/** Drops the second tap of a double tap. The first has often put something else under the finger. */
export function ignoreDoubleTaps(): void {
  let last: MouseEvent | undefined;
  const guard = (event: MouseEvent): void => {
    // A key or a script makes a click with no count.
    if (event.detail === 0 || event.timeStamp === last?.timeStamp) return;
    const isSoon = last && event.timeStamp - last.timeStamp < DOUBLE_TAP.milliseconds;
    if (
      last &&
      isSoon &&
      Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < DOUBLE_TAP.pixels
    ) {
      event.preventDefault();
      event.stopPropagation();
    }
    last = event;
  };
  document.addEventListener("click", guard, { capture: true });
}
