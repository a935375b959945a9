import { effect, signal } from "@preact/signals";
import { transfer } from "comlink";
import { focused } from "../../../tab/focus.ts";
import { preference } from "../../../ui/preference.ts";
import workletUrl from "./sound-worklet.ts?worker&url";

const LISTENER = "page";

export const volume = preference("volume", 0.8);
export const isMuted = preference("muted", false);
export const underruns = signal(0);

/** The output node, which is set only while the browser allows sound. */
const output = signal<AudioWorkletNode | undefined>(undefined);

export function toggleMute(): void {
  isMuted.value = !isMuted.value;
}

async function connect(context: AudioContext): Promise<void> {
  await context.audioWorklet.addModule(workletUrl);
  const node = new AudioWorkletNode(context, "sound", { numberOfInputs: 0, outputChannelCount: [2] });
  node.port.onmessage = ({ data }) => {
    underruns.value = data;
  };
  const gain = context.createGain();
  node.connect(gain).connect(context.destination);
  effect(() => {
    gain.gain.value = isMuted.value ? 0 : volume.value;
  });
  const follow = () => {
    output.value = context.state === "running" ? node : undefined;
  };
  context.onstatechange = follow;
  follow();
}

/** Browsers allow sound only after a key or a tap. Until then, and if it fails, the game runs in silence. */
export function playSound(): void {
  let context: AudioContext | undefined;
  const allow = () => {
    if (!context) {
      context = new AudioContext();
      connect(context).catch((error) => console.warn("romtab has no sound:", error));
    }
    if (context.state !== "running") void context.resume();
  };
  for (const gesture of ["pointerup", "keydown"]) addEventListener(gesture, allow, { capture: true });

  effect(() => {
    const [node, worker] = [output.value, focused.value?.worker.value];
    if (!node || !worker) return;
    const { port1, port2 } = new MessageChannel();
    node.port.postMessage(null, [port1]);
    worker.tell((service) => service.attachSpeaker(LISTENER, transfer(port2, [port2])));
    return () => {
      node.port.postMessage(null);
      worker.tell((service) => service.attachSpeaker(LISTENER, null));
    };
  });
}
