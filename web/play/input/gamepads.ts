import { signal } from "@preact/signals";
import { preference } from "../../shell/preference.ts";
import { say } from "../../shell/toasts.tsx";
import { bindingsOf } from "./bindings.ts";
import { hold, seatControls } from "./seat.ts";

const POLL_MS = 8;
const AXIS_THRESHOLD = 0.5;
/** The left stick always works as the D-pad. */
const STICK: Record<string, string> = { "a0-": "left", "a0+": "right", "a1-": "up", "a1+": "down" };

/** The names of those connected, in order. */
export const gamepadNames = signal<string[]>([]);
/** The port of each, where that is not its place in the order. */
export const gamepadPorts = preference<Record<number, number>>("gamepadPorts", {});

function connected(): Gamepad[] {
  return navigator.getGamepads().filter((pad) => pad !== null);
}

function controlsDown({ buttons, axes }: Gamepad): string[] {
  return [
    ...buttons.flatMap(({ pressed }, index) => (pressed ? [`b${index}`] : [])),
    ...axes.flatMap((value, index) =>
      Math.abs(value) > AXIS_THRESHOLD ? [`a${index}${value < 0 ? "-" : "+"}`] : [],
    ),
  ];
}

function poll(): void {
  const platform = seatControls.value;
  if (!platform) return;
  const pads = document.querySelector("dialog") ? [] : connected();
  const bindings = bindingsOf(platform);
  for (const port of platform.ports.keys()) {
    const isOnPort = (_: Gamepad, order: number) =>
      (gamepadPorts.value[order] ?? order) % platform.ports.length === port;
    const controls = pads.filter(isOnPort).flatMap(controlsDown);
    const pressed = bindings.filter(
      (binding) =>
        binding.port === port &&
        controls.some((control) => control === binding.pad || STICK[control] === binding.button),
    );
    hold(
      "gamepad",
      port,
      pressed.map(({ button }) => button),
    );
  }
}

/** Calls back with the next control that goes down. Some triggers rest at one end of their axis. */
export function onNextControl(callback: (control: string) => void): () => void {
  let before = connected().flatMap(controlsDown);
  const timer = setInterval(() => {
    const now = connected().flatMap(controlsDown);
    const fresh = now.find((control) => !before.includes(control));
    before = now;
    if (fresh) callback(fresh);
  }, POLL_MS);
  return () => clearInterval(timer);
}

export function listenToGamepads(): void {
  let timer: ReturnType<typeof setInterval> | undefined;
  const changed = ({ type }: Event) => {
    gamepadNames.value = connected().map(({ id }) => id);
    clearInterval(timer);
    if (gamepadNames.value.length > 0) timer = setInterval(poll, POLL_MS);
    poll();
    say(
      type === "gamepadconnected"
        ? `Gamepad ${gamepadNames.value.length} is connected.`
        : "A gamepad was disconnected.",
    );
  };
  addEventListener("gamepadconnected", changed);
  addEventListener("gamepaddisconnected", changed);
}
