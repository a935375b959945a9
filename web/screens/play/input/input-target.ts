/** Where this page's keyboard, gamepads and fingers send their buttons. */
import { computed, signal } from "@preact/signals";
import type { Platform } from "../../../../worker/platforms/contract/platform.ts";

export type Controls = Pick<Platform, "id" | "name" | "ports" | "switches" | "keyboard">;

export interface InputTarget {
  controls: Controls;
  /** `holder` names the device, so that releasing a button on one device does not release it on another. */
  send(port: number, buttons: string[], holder: string): void;
  /** Finds the shortcut for a key that is bound to no button. */
  shortcut?(key: string): { repeats?: boolean; run(): unknown } | undefined;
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

/** Directs all input to a target. The returned function undoes that, and releases every button. */
export function sendInputTo(target: InputTarget): () => void {
  inputTarget.value = target;
  return () => {
    for (const { port, holder } of held.values()) target.send(port, [], holder);
    held.clear();
    if (inputTarget.peek() === target) inputTarget.value = undefined;
  };
}
