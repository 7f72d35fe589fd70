// Darkens the page at night, even where the system stays light. The page waits for this before it shows.

const [DUSK_HOUR, DAWN_HOUR] = [21, 7];

function followClock(): void {
  if (document.hidden) return;
  const [root, hour] = [document.documentElement, new Date().getHours()];
  root.classList.toggle("night", hour >= DUSK_HOUR || hour < DAWN_HOUR);
  const color = getComputedStyle(root).getPropertyValue("--page");
  document.querySelector("meta[name=theme-color]")?.setAttribute("content", color);
}

followClock();
setInterval(followClock, 30_000);
document.addEventListener("visibilitychange", followClock);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", followClock);
