// Makes a sound from a recording: one that is chosen, or one that is made here. Nothing leaves the device.

import { fetchFile } from "./fetching.js";
import { inWorker, type Task } from "./task.js";

const RATE = 48_000;
const RECORDED_SECONDS = 20;
const LEARNED_SECONDS = 30;
/** A browser decodes a whole file at once, into many times its size. */
const MAX_MEGABYTES = 30;

export async function record({ signal, step, report }: Task): Promise<Blob> {
  step("Recording…");
  if (navigator.audioSession) navigator.audioSession.type = "auto";
  // A browser would take the very sound that is wanted for noise, and remove it.
  const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
  const stream = await navigator.mediaDevices.getUserMedia({ audio }).catch(() => {
    throw new Error("there is no microphone, or the page may not use it");
  });
  try {
    const recorder = new MediaRecorder(stream, { audioBitsPerSecond: 256_000 });
    const recording = new Promise<Blob>((resolve) => {
      recorder.ondataavailable = ({ data }) => resolve(data);
    });
    const start = performance.now();
    recorder.start();
    for (let done = 0; done < 1; done = (performance.now() - start) / 1000 / RECORDED_SECONDS) {
      signal.throwIfAborted();
      report(done);
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
    recorder.stop();
    return await recording;
  } finally {
    for (const track of stream.getTracks()) track.stop();
    if (navigator.audioSession) navigator.audioSession.type = "playback";
  }
}

/** `isDoubtful` says that the recording is not the kind of sound that can be learned well. */
export async function learn(
  file: Blob,
  task: Task,
): Promise<{ preset: string; isDoubtful: boolean }> {
  if (file.size > MAX_MEGABYTES * 1e6)
    throw new Error(`it is over ${MAX_MEGABYTES} MB, and half a minute of it is enough`);
  task.step("Learning the sound…");
  const audio = await new OfflineAudioContext(2, 1, RATE)
    .decodeAudioData(await file.arrayBuffer())
    .catch(() => {
      throw new Error("this browser cannot read it, so choose a WAV, MP3 or M4A file");
    });
  const frames = Math.min(audio.length, LEARNED_SECONDS * RATE);
  const samples = new Float32Array(2 * frames);
  for (const side of [0, 1]) {
    samples.set(
      audio.getChannelData(side % audio.numberOfChannels).subarray(0, frames),
      side * frames,
    );
  }
  const job = { code: await fetchFile("learn.wasm"), requests: [new Uint8Array(samples.buffer)] };
  return JSON.parse(await (await inWorker(job, task)).text());
}
