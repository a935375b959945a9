import { signal } from "@preact/signals";
import { preference } from "../../../ui/preference.ts";
import { offer, say, withdraw } from "../../../ui/toasts.tsx";
import { bindingsOf, hasOwnPadBindings } from "./bindings.ts";
import { hold, targetControls } from "./input-target.ts";
import { connectedPads, controlsDown, needsSetUp } from "./pad-layouts.ts";

const POLL_MS = 8;
/** The left stick always works as the D-pad. */
const STICK: Record<string, string> = { "a0-": "left", "a0+": "right", "a1-": "up", "a1+": "down" };

/** The connected gamepads, in order. Their buttons are a snapshot from the last connection, and are not live. */
export const gamepads = signal<Gamepad[]>([]);
/** The port of each gamepad, where that differs from its position in the list. */
export const gamepadPorts = preference<Record<number, number>>("gamepadPorts", {});

export async function setUpPad(id: string): Promise<void> {
  (await import("./pad-set-up.tsx")).showPadSetUp(id);
}

function offerSetUp({ id }: Gamepad): void {
  offer(
    `This browser does not know the buttons of the gamepad "${id}".`,
    { "Set it up": () => setUpPad(id) },
    { topic: id, stays: true },
  );
}

function poll(): void {
  const platform = targetControls.value;
  if (!platform) return;
  // A browser stops updating a hidden page's gamepads, so their buttons would stay down.
  const pads = document.hidden || document.querySelector("dialog") ? [] : connectedPads();
  // The default bindings would be wrong for an unknown pad, but the person may have made their own with it.
  const isUsable = (pad: Gamepad) => !needsSetUp(pad) || hasOwnPadBindings(platform);
  const bindings = bindingsOf(platform);
  for (const port of platform.ports.keys()) {
    const isOnPort = (_: Gamepad, order: number) =>
      (gamepadPorts.value[order] ?? order) % platform.ports.length === port;
    const controls = pads.filter(isOnPort).filter(isUsable).flatMap(controlsDown);
    const pressed = bindings.filter(
      (binding) =>
        binding.port === port &&
        controls.some((control) => control === binding.pad || STICK[control] === binding.button),
    );
    const buttons = pressed.map(({ button }) => button);
    hold("gamepad", port, buttons);
  }
}

/** Calls back with the next control that goes down. Triggers that rest at one end of their axis are ignored. */
export function onNextControl(callback: (control: string) => void): () => void {
  let before = connectedPads().flatMap(controlsDown);
  const timer = setInterval(() => {
    const now = connectedPads().flatMap(controlsDown);
    const fresh = now.find((control) => !before.includes(control));
    before = now;
    if (fresh) callback(fresh);
  }, POLL_MS);
  return () => clearInterval(timer);
}

export function listenToGamepads(): void {
  let timer: ReturnType<typeof setInterval> | undefined;
  const changed = ({ type }: Event) => {
    for (const { id } of gamepads.value) withdraw(id);
    gamepads.value = connectedPads();
    clearInterval(timer);
    if (gamepads.value.length > 0) timer = setInterval(poll, POLL_MS);
    poll();
    say(
      type === "gamepadconnected"
        ? `Gamepad ${gamepads.value.length} is connected.`
        : "A gamepad was disconnected.",
    );
    for (const pad of gamepads.value.filter(needsSetUp)) offerSetUp(pad);
  };
  addEventListener("gamepadconnected", changed);
  addEventListener("gamepaddisconnected", changed);
}
