/** What the explorer may press, and how it chooses. */
import { CallError } from "../../base/errors.ts";
import { DIRECTIONS, resolveButtons } from "../../platforms/contract/controls.ts";
import type { Platform } from "../../platforms/contract/platform.ts";
import type { Random } from "./random.ts";

/** One mask for each frame. Its bits stand for the buttons of a `Pad`. */
export type Input = Uint32Array;

export interface Pad {
  port: number;
  /** They are in the platform's order. */
  buttons: string[];
  /** The buttons that usually interrupt play, and so are seldom pressed. */
  menu: string[];
}

const MASK_BITS = 32;
const MENU_BUTTON = /^(start|select|run|mode|pause|option\d)$/;
const DIRECTION_FRAMES = [4, 8, 16, 32, 64];
const ACTION_FRAMES = [2, 4, 8, 16, 32];
/** The share of a trial for which an action button is down. A share of 0 lets the other buttons show what they do. */
const ACTION_SHARES = [0, 0.2, 0.5, 0.9];
const MENU_FRAMES = [8, 16, 32];
const TAP_FRAMES = 4;

/** Unless buttons are `chosen`, it has the port's buttons, the console's switches, and a keyboard's space and return. */
export function padOf(platform: Platform, port: number, chosen: string[] | undefined): Pad {
  const keys = [" ", "\n"].flatMap((character) => platform.keyboard?.chordFor(character) ?? []);
  const extras = port === 0 ? [...Object.keys(platform.switches ?? {}), ...keys] : [];
  const names = chosen ?? [...Object.keys(platform.ports[port]?.buttons ?? {}), ...extras];
  const buttons = resolveButtons(platform, port, names);
  if (buttons.length === 0 || buttons.length > MASK_BITS)
    throw new CallError(`Give 1 to ${MASK_BITS} "buttons", or leave it out for all of the port's.`);
  return { port, buttons, menu: buttons.filter((name) => MENU_BUTTON.test(name) || extras.includes(name)) };
}

export function buttonsOf({ buttons }: Pad, mask: number): string[] {
  return buttons.filter((_, bit) => (mask >>> bit) & 1);
}

/**
 * Plays as a restless person would: directions are held for a while, and never against each other.
 * A game that `isWaiting` on a still picture is more likely to get its menu buttons.
 */
export function randomInput(pad: Pad, frames: number, isWaiting: boolean, random: Random): Input {
  const input = new Uint32Array(frames);
  const maskOf = (name: string) => (pad.buttons.includes(name) ? 1 << pad.buttons.indexOf(name) : 0);
  const hold = (mask: number, from: number, length: number) =>
    input.set(
      input.subarray(from, from + length).map((down) => down | mask),
      from,
    );
  const fill = (lengths: number[], choose: () => number) => {
    for (let at = 0, length = 0; at < frames; at += length) {
      length = random.pick(lengths);
      hold(choose(), at, length);
    }
  };
  const along = (back: string, forth: string) => maskOf(random.pick([back, back, "", forth, forth]));
  fill(DIRECTION_FRAMES, () => along("left", "right") | along("up", "down"));
  for (const name of pad.buttons) {
    if (name in DIRECTIONS) continue;
    if (!pad.menu.includes(name)) {
      const share = random.pick(ACTION_SHARES);
      fill(ACTION_FRAMES, () => (random.chance(share) ? maskOf(name) : 0));
    } else if (random.chance(isWaiting ? 0.75 : 0.2)) {
      // A waiting game is woken early. In play, two taps go into a menu and out again.
      const [taps, within] = isWaiting ? [1, frames / 4] : [random.pick([1, 2, 2]), frames];
      const from = random.next() * within;
      for (let tap = 0; tap < taps; tap++)
        hold(maskOf(name), Math.floor(from / taps + tap * random.pick(MENU_FRAMES)), TAP_FRAMES);
    }
  }
  return input;
}

export function joinInputs(parts: Input[]): Input {
  const joined = new Uint32Array(parts.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const part of parts) {
    joined.set(part, at);
    at += part.length;
  }
  return joined;
}

/** Turns masks into the steps that the `input` tool's `sequence` takes. */
export function stepsOf(pad: Pad, input: Input): { buttons: string[]; frames: number }[] {
  const starts = [...input.keys()].filter((at) => at === 0 || input[at] !== input[at - 1]);
  return starts.map((start, at) => ({
    buttons: buttonsOf(pad, input[start] as number),
    frames: (starts[at + 1] ?? input.length) - start,
  }));
}
