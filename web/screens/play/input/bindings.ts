/** Which key and which gamepad control press each button. */
import { Joypad } from "../../../../worker/cores/libretro/api.ts";
import { preference } from "../../../ui/preference.ts";
import type { Controls } from "./input-target.ts";

export type Device = "key" | "pad";

export interface Binding {
  port: number;
  button: string;
  /** A `KeyboardEvent.code`. */
  key: string;
  /** "b3" for a button, "a1-" for one side of an axis. */
  pad: string;
}

/** The gamepad's numbers are those of the Gamepad API's standard mapping. */
const DEFAULTS: Record<number, [key: string, pad: string]> = {
  [Joypad.UP]: ["ArrowUp", "b12"],
  [Joypad.DOWN]: ["ArrowDown", "b13"],
  [Joypad.LEFT]: ["ArrowLeft", "b14"],
  [Joypad.RIGHT]: ["ArrowRight", "b15"],
  [Joypad.B]: ["KeyZ", "b0"],
  [Joypad.A]: ["KeyX", "b1"],
  [Joypad.Y]: ["KeyA", "b2"],
  [Joypad.X]: ["KeyS", "b3"],
  [Joypad.L]: ["KeyQ", "b4"],
  [Joypad.R]: ["KeyW", "b5"],
  [Joypad.SELECT]: ["ShiftRight", "b8"],
  [Joypad.START]: ["Enter", "b9"],
};

/** The person's bindings, by platform and then by "port button device". An empty string means no binding. */
const remapped = preference<Record<string, Record<string, string>>>("bindings", {});

export function bindingsOf({ id, ports, switches }: Controls): Binding[] {
  return ports.flatMap(({ buttons }, port) =>
    Object.entries({ ...buttons, ...(port === 0 && switches) }).map(([button, signal]) => {
      const [key = "", pad = ""] = DEFAULTS[signal as number] ?? [];
      const chosen = (device: Device) => remapped.value[id]?.[`${port} ${button} ${device}`];
      return { port, button, key: chosen("key") ?? (port === 0 ? key : ""), pad: chosen("pad") ?? pad };
    }),
  );
}

export function hasOwnPadBindings({ id }: Controls): boolean {
  return Object.keys(remapped.value[id] ?? {}).some((name) => name.endsWith(" pad"));
}

/** Binds a control, and unbinds its other uses. Each port has its own gamepad, but all ports share the keyboard. */
export function rebind(platform: Controls, target: Binding, device: Device, control: string): void {
  const conflicts = bindingsOf(platform).filter(
    (other) => other[device] === control && (device === "key" || other.port === target.port),
  );
  const entry = ({ port, button }: Binding, value: string) => [`${port} ${button} ${device}`, value];
  const changes = Object.fromEntries([
    ...conflicts.map((conflict) => entry(conflict, "")),
    entry(target, control),
  ]);
  remapped.value = { ...remapped.value, [platform.id]: { ...remapped.value[platform.id], ...changes } };
}

export function resetBindings({ id }: Controls): void {
  remapped.value = { ...remapped.value, [id]: {} };
}
