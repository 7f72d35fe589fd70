// Runs inside the player's page, in a browser that nothing drives from outside, and posts what it found.

const wait = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const find = (selector) => document.querySelector(selector);
const post = (name, body) => fetch(name, { method: "POST", body });

async function until(isSo) {
  for (let tries = 0; !isSo(); tries++) {
    if (tries > 900) throw new Error(`gave up waiting for ${isSo}: ${find("#notice").textContent}`);
    await wait(100);
  }
}

// The page's own worklet, with a second one after it that keeps what it plays.
const [heard, connect] = [[], AudioNode.prototype.connect];
let context;
AudioWorkletNode.prototype.connect = async function (target) {
  context = this.context;
  await context.audioWorklet.addModule("listener.js");
  const listener = new AudioWorkletNode(context, "listener", { outputChannelCount: [2] });
  listener.port.onmessage = ({ data }) => heard.push(...data);
  connect.call(connect.call(this, listener), target);
};
const isSounding = () => heard.slice(-4096).some((sample) => Math.abs(sample) > 0.01);

async function run() {
  await until(() => find("body.ready"));
  find("#play").click();
  await until(() => context && heard.filter(Boolean).length > 3 * context.sampleRate);
  await post(`played-${context.sampleRate}`, Float32Array.from(heard));

  find("[data-sound=weather]").click();
  find("#save button").click();
  find("#timer").add(new Option("Soon", "0.05", true, true));
  find("#timer").dispatchEvent(new Event("change"));
  await until(() => context.state === "suspended");

  const files = new DataTransfer();
  files.items.add(new File([await (await fetch("rain.wav")).blob()], "Mine.wav"));
  Object.assign(find("#choose + input"), { files: files.files }).dispatchEvent(new Event("change"));
  await until(() => find("#now").textContent.includes("Mine"));
  await until(isSounding);
  return {
    now: find("#now").textContent,
    saved: find("#saved-list").textContent,
    paintings: document.querySelectorAll("canvas").length,
  };
}

run()
  .catch((error) => ({ error: `${error}` }))
  .then((result) => post("result", JSON.stringify(result)));
