import { CallError, unknownName } from "../../base/errors.ts";
import { Joypad } from "../../cores/libretro/api.ts";
import type { HeldInput } from "../../cores/libretro/core.ts";
import type { Platform, Port, Signal } from "./platform.ts";

export const DIRECTIONS = { up: Joypad.UP, down: Joypad.DOWN, left: Joypad.LEFT, right: Joypad.RIGHT };

/** Makes `count` identical ports, named "Controller 1" and so on. */
export function controllers(count: number, pad: Omit<Port, "name">): Port[] {
  return Array.from({ length: count }, (_, index) => ({ name: `Controller ${index + 1}`, ...pad }));
}

/** The names of the buttons that are down, for each port. */
export type Held = string[][];

/** Lists everything that can be pressed through a port. */
export function controlsOf(platform: Platform, port: number): Record<string, Signal> {
  const buttons = platform.ports[port]?.buttons;
  if (!buttons) {
    const ports = platform.ports.map(({ name }, index) => `${index} (${name})`).join(", ");
    throw new CallError(`The ${platform.name} has no port ${port}. Its ports are ${ports}.`);
  }
  return port === 0 ? { ...buttons, ...platform.switches, ...platform.keyboard?.keys } : buttons;
}

/** Turns a caller's names, in any letter case, into the platform's own, in the platform's order. */
export function resolveButtons(platform: Platform, port: number, names: string[]): string[] {
  const known = Object.keys(controlsOf(platform, port));
  const wanted = names.map((name) => {
    const found = known.find((candidate) => candidate.toLowerCase() === name.toLowerCase());
    if (found === undefined) throw unknownName("button", name, known);
    return found;
  });
  return known.filter((name) => wanted.includes(name));
}

export function toCoreInput(platform: Platform, held: Held): HeldInput {
  const keys: number[] = [];
  const pads = Array.from(held, (names = [], port) => {
    const controls = controlsOf(platform, port);
    let mask = 0;
    for (const signal of names.map((name) => controls[name])) {
      if (typeof signal === "number") mask |= 1 << signal;
      else if (signal) keys.push(signal.key);
    }
    return mask;
  });
  return { pads, keys };
}

export function describeControls({ ports, switches, keyboard }: Platform) {
  return {
    ports: ports.map(({ name, buttons }, port) => ({ port, name, buttons: Object.keys(buttons) })),
    switches: switches && Object.keys(switches),
    keys: keyboard && Object.keys(keyboard.keys),
  };
}
