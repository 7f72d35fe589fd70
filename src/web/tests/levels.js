// Prints `src/levels.txt`: the level at which each sound has -23 LUFS, as the mean of four starts of 30 s.
//
//     SOUGH_COMMAND=target/release/sough node src/web/tests/levels.js

import { frozen, loudness } from "./support.js";

for (const line of frozen("sounds.txt").split("\n")) {
  const [id] = line.split(";");
  const sound = id === "custom" ? "pink" : id;
  const mean = [1, 2, 3, 4].reduce(
    (sum, seed) => sum + loudness(`${sound} --seed ${seed} -d 30`) / 4,
    0,
  );
  console.log(id, Math.round(2 * (-23 - mean)) / 2);
}
