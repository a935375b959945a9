/** Where this page's keyboard, gamepads and fingers send their buttons. */
import { computed, signal } from "@preact/signals";
import type { Platform } from "../../../../worker/platforms/contract/platform.ts";

export type Controls = Pick<Platform, "id" | "name" | "ports" | "switches" | "keyboard">;

export interface InputTarget {
  controls: Controls;
  /** `holder` is the device, so that letting go on one leaves another's buttons down. */
  send(port: number, buttons: string[], holder: string): void;
  /** What a key that presses no button does. */
  shortcut?(key: string): { repeats?: boolean | undefined; run(): unknown } | undefined;
}

export const inputTarget = signal<InputTarget | undefined>(undefined);
export const targetControls = computed(() => inputTarget.value?.controls);

const held = new Map<string, { port: number; holder: string; buttons: string[] }>();

export function hold(holder: string, port: number, buttons: string[]): void {
  const key = `${port} ${holder}`;
  if (buttons.join() === (held.get(key)?.buttons.join() ?? "")) return;
  held.set(key, { port, holder, buttons });
  inputTarget.value?.send(port, buttons, holder);
}

/** Returns how to get up, which lets go of every button. */
export function sendInputTo(taken: InputTarget): () => void {
  inputTarget.value = taken;
  return () => {
    for (const { port, holder } of held.values()) taken.send(port, [], holder);
    held.clear();
    if (inputTarget.peek() === taken) inputTarget.value = undefined;
  };
}
