// The bar at the bottom, with the timer and the volume, and the same on the lock screen.

import { find } from "./dom.js";
import type { Playback } from "./playback.js";
import { slider } from "./slider.js";
import { timer, volume } from "./storage.js";

const VOLUME = { label: "Volume", unit: "dB", min: -40, max: 0 };

function inWords(seconds: number): string {
  const minutes = Math.ceil(seconds / 60);
  const [hours, rest] = [Math.floor(minutes / 60), minutes % 60];
  return [hours > 0 && `${hours} h`, (rest > 0 || hours === 0) && `${rest} min`]
    .filter(Boolean)
    .join(" ");
}

export class BarView {
  private clock: number | undefined;
  private name = "";

  constructor(private readonly playback: Playback) {
    const menu = find<HTMLSelectElement>("timer");
    menu.value = timer.get() ?? "0";
    menu.value ||= "0";
    playback.sleepAfter(60 * Number(menu.value) || null);
    menu.onchange = () => {
      playback.sleepAfter(60 * Number(menu.value) || null);
      timer.set(menu.value);
      this.show(this.name);
    };
    const initial = Math.min(Math.max(Number(volume.get()) || 0, VOLUME.min), VOLUME.max);
    playback.setVolume(initial);
    find("volume").append(
      slider({ ...VOLUME, initial }, "Volume", (db) => {
        playback.setVolume(db);
        volume.set(`${db}`);
      }),
    );
  }

  show(name: string): void {
    const { isPlaying, secondsLeft } = this.playback;
    this.name = name;
    if (navigator.mediaSession) {
      navigator.mediaSession.playbackState = isPlaying ? "playing" : "paused";
      if (navigator.mediaSession.metadata?.title !== name) {
        const artwork = [{ src: "icon-512.png", sizes: "512x512", type: "image/png" }];
        navigator.mediaSession.metadata = new MediaMetadata({
          title: name,
          artist: "Sough",
          artwork,
        });
      }
    }
    clearTimeout(this.clock);
    if (document.hidden) return;
    find("play").classList.toggle("playing", isPlaying);
    find("play").setAttribute("aria-label", isPlaying ? "Pause" : "Play");
    find("now").textContent = name || "Tap to play";
    const state = isPlaying ? "Playing" : name && "Paused";
    find("state").textContent = secondsLeft === undefined ? state : `${inWords(secondsLeft)} left`;
    if (secondsLeft !== undefined) this.clock = setTimeout(() => this.show(this.name), 5000);
  }
}
