/** Tells a game that is stuck for good from one that is loading, paused or showing a cut-scene. */

import { screenHash } from "../../formats/pictures/picture.ts";
import { controlsOf, type Held } from "../../platforms/contract/controls.ts";
import type { Platform } from "../../platforms/contract/platform.ts";
import { watchRam } from "./ram.ts";
import type { Rollout } from "./rollout.ts";

/**
 * A `deaf` game reads no controller. A `frozen` one does, but its picture never changes. An `endless` one was still
 * doing new things when the wait ran out.
 */
export type Liveness = "alive" | "endless" | "deaf" | "frozen";

const TAP_FRAMES = 6;
const LONG_PRESS_FRAMES = 90;
/** This is odd, so that the pictures are not all taken in the same phase of a blink. */
const RELEASE_FRAMES = 11;
/** The longest wait for a game that keeps doing something new, in units of patience. */
const LONGEST_WAIT = 6;

function everyPress(platform: Platform): Held[] {
  return platform.ports.flatMap((_, port) =>
    Object.keys(controlsOf(platform, port)).map((name) =>
      platform.ports.map((_, other) => (other === port ? [name] : [])),
    ),
  );
}

/**
 * Taps every button and then holds each in turn, until the game both reads a controller and changes its
 * picture, or `patience` frames pass with nothing new: no new picture, and no byte written for the first time.
 */
export async function testForHang(rollout: Rollout, patience: number): Promise<Liveness> {
  const { emulator } = rollout;
  const presses = everyPress(emulator.platform);
  const pictures = new Set([screenHash(emulator.picture())]);
  const written = new Set<number>();
  const changes = watchRam(emulator);
  const began = rollout.frame;
  let lastChange = began;
  let lastPoll: number | undefined;
  const hold = async (held: Held, frames: number) => {
    const known = pictures.size + written.size;
    await rollout.hold(held, frames, (polled) => {
      if (polled) lastPoll = rollout.frame;
    });
    pictures.add(screenHash(emulator.picture()));
    for (const offset of changes().offsets) written.add(offset);
    if (pictures.size + written.size > known) lastChange = rollout.frame;
  };
  for (let turn = 0; turn < presses.length || rollout.frame - lastChange < patience; turn++) {
    const isTap = turn < presses.length;
    if (!isTap && rollout.frame - began > LONGEST_WAIT * patience) return "endless";
    await hold(presses[turn % presses.length] as Held, isTap ? TAP_FRAMES : LONG_PRESS_FRAMES);
    await hold([], RELEASE_FRAMES);
    if (lastPoll !== undefined && pictures.size > 1) return "alive";
  }
  // If one of these presses stopped the polling, it is left for a trial to find, since a trial's input is kept.
  if (lastPoll !== undefined) return rollout.frame - lastPoll < patience / 2 ? "frozen" : "alive";
  return "deaf";
}
