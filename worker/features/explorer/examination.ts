/** Tells a game that is stuck for good from one that is loading, paused or showing a cut-scene. */

import { screenHash } from "../../formats/pictures/picture.ts";
import { controlsOf, type Held } from "../../platforms/contract/controls.ts";
import type { Platform } from "../../platforms/contract/platform.ts";
import type { Drive } from "./drive.ts";
import { watchRam } from "./ram.ts";

/** `deaf` reads no controller, `frozen` reads one and shows nothing for it, and `endless` was still going on. */
export type Verdict = "alive" | "endless" | "deaf" | "frozen";

const TAP_FRAMES = 6;
const LONG_PRESS_FRAMES = 90;
/** Odd, so that pictures are not all taken in the same phase of a blink. */
const RELEASE_FRAMES = 11;
/** The longest wait for a game that keeps doing something new, in units of patience. */
const LONGEST_WAIT = 6;

/** Every control of every port, one at a time. */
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
export async function examine(drive: Drive, patience: number): Promise<Verdict> {
  const { emulator } = drive;
  const presses = everyPress(emulator.platform);
  const pictures = new Set([screenHash(emulator.picture())]);
  const written = new Set<number>();
  const changes = watchRam(emulator);
  const began = drive.frame;
  let lastNews = began;
  let lastPoll: number | undefined;
  const hold = async (held: Held, frames: number) => {
    const known = pictures.size + written.size;
    await drive.hold(held, frames, (polled) => {
      if (polled) lastPoll = drive.frame;
    });
    pictures.add(screenHash(emulator.picture()));
    for (const place of changes().places) written.add(place);
    if (pictures.size + written.size > known) lastNews = drive.frame;
  };
  for (let turn = 0; turn < presses.length || drive.frame - lastNews < patience; turn++) {
    const isTap = turn < presses.length;
    if (!isTap && drive.frame - began > LONGEST_WAIT * patience) return "endless";
    await hold(presses[turn % presses.length] as Held, isTap ? TAP_FRAMES : LONG_PRESS_FRAMES);
    await hold([], RELEASE_FRAMES);
    if (lastPoll !== undefined && pictures.size > 1) return "alive";
  }
  // If one of these presses stopped the polling, that is for a trial to find, whose input is kept.
  if (lastPoll !== undefined) return drive.frame - lastPoll < patience / 2 ? "frozen" : "alive";
  return "deaf";
}
