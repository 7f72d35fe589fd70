// "Your own sound": the buttons that learn one.

import { find, onFile } from "./dom.js";
import { learn, record } from "./learning.js";
import { MAX_NAME_LENGTH, type Sound } from "./mix.js";
import { confirmBriefly, notify } from "./notice.js";
import { newId, type OwnSounds } from "./own-sounds.js";
import { runTask, type Task } from "./task.js";

export interface OwnActions {
  /** The microphone must not hear the player. */
  pause(): void;
  added(sound: Sound): void;
}

export function offerLearning(own: OwnSounds, actions: OwnActions): void {
  const start = (name: string, get: (task: Task) => Promise<Blob>): Promise<void> =>
    runTask("No sound could be made from that", async (task) => {
      const { preset, isDoubtful } = await learn(await get(task), task);
      const sound = own.add({
        id: newId(),
        name: name.slice(0, MAX_NAME_LENGTH).toWellFormed(),
        preset,
      });
      actions.added(sound);
      if (isDoubtful)
        notify(
          "It may not be much like the recording. Steady sounds, such as rain or a fan, work best.",
        );
      else confirmBriefly(`“${sound.name}” is kept on this device.`);
    });
  onFile("choose", (file) => void start(file.name.replace(/(.)\.[^.]*$/, "$1"), async () => file));
  find("record").onclick = () => {
    actions.pause();
    void start(
      new Date().toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }),
      record,
    );
  };
}
