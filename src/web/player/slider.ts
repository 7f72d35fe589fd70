// A slider that shows its value. A finger moves it only by dragging along it, and from where it stood.

import { make } from "./dom.js";
import type { Knob } from "./mix.js";

/** A finger has to go this far sideways, and further than it has gone up or down. */
const SLOP_PIXELS = 8;

function follow(track: HTMLElement, input: HTMLInputElement, span: number): void {
  let drag: { x: number; y: number; value: number; isMoving: boolean } | undefined;
  const move = ({ clientX, clientY }: PointerEvent): void => {
    if (!drag) return;
    const [across, down] = [clientX - drag.x, Math.abs(clientY - drag.y)];
    if (drag.isMoving) {
      input.valueAsNumber = drag.value + (span * across) / track.clientWidth;
      input.dispatchEvent(new Event("input"));
    } else if (Math.abs(across) > Math.max(SLOP_PIXELS, 2 * down)) {
      drag = { ...drag, x: clientX, isMoving: true };
    } else if (down > SLOP_PIXELS) {
      drag = undefined;
    }
  };
  track.onpointerdown = (event) => {
    drag = { x: event.clientX, y: event.clientY, value: input.valueAsNumber, isMoving: false };
    // A mouse does not scroll, so it goes straight to its place.
    if (event.pointerType !== "mouse" || event.button !== 0) return;
    drag = {
      x: track.getBoundingClientRect().left,
      y: 0,
      value: Number(input.min),
      isMoving: true,
    };
    track.setPointerCapture(event.pointerId);
    move(event);
  };
  track.onpointermove = move;
  track.onpointerup = track.onpointercancel = () => {
    drag = undefined;
  };
}

/** `name` is what a screen reader calls it. */
export function slider(
  knob: Omit<Knob, "key">,
  name: string,
  set: (value: number) => void,
): HTMLElement {
  const { label, unit, min, max, initial } = knob;
  const input = make("input", {
    type: "range",
    min: `${min}`,
    max: `${max}`,
    step: unit ? "0.5" : "0.01",
  });
  input.value = `${initial}`;
  input.setAttribute("aria-label", name);
  const [track, shown] = [
    make("span", { className: "track" }, input),
    make("span", { className: "value" }),
  ];
  const show = (): void => {
    const value = input.valueAsNumber;
    shown.textContent = unit ? `${value} ${unit}`.replace("-", "−") : `${Math.round(100 * value)}%`;
    input.setAttribute("aria-valuetext", shown.textContent);
    input.style.setProperty("--share", `${(100 * (value - min)) / (max - min)}%`);
  };
  input.oninput = () => {
    show();
    set(input.valueAsNumber);
  };
  show();
  follow(track, input, max - min);
  return make("label", { className: "slider" }, make("span", {}, label), track, shown);
}
