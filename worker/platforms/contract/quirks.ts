/** Handles the ways in which a core differs from its console, by correcting them or by warning in a call's result. */

import type { Bus } from "../../base/memory/bus.ts";
import type { Core, CoreHooks } from "../../cores/libretro/core.ts";

/** A warning that something behaved differently than it would on the console. */
export interface Caveat {
  /** `docs/reference/platforms.md` lists the kinds. */
  kind: string;
  message: string;
  /**
   * A `crash` would end the game on a console, and a `fault` makes it run wrongly here. Both are reported once per
   * instruction, in replays too. A `fact` is reported once, and an `event` by every call in which it happens.
   */
  nature: "crash" | "fault" | "fact" | "event";
  instruction?: { pc: number; romOffset?: number | undefined; text: string };
  /** The address that the instruction accessed. */
  address?: number | undefined;
}

/** What the hooks get once the core has booted. */
export interface BootedCore {
  core: Core;
  rom: Uint8Array;
  /** The run's options, including romtab's own. */
  options: Record<string, string>;
  /** Builds the bus with the current banks. It is too slow to call in every frame. */
  bus(): Bus;
  tell(caveat: Caveat): void;
}

/**
 * Hooks keep any state that outlasts a frame in the heap, starting at `QUIRK_STATE`, and write their options there at
 * power-on. A saved state therefore continues as it was played, whichever run loads it.
 */
export interface Hooks extends CoreHooks {
  /** Returns a sentence for each thing that this ROM needs and the core lacks. */
  powerOn?(): string[];
  afterReset?(): void;
  /** The first `crash` since power-on or a reset. */
  pastCrash?(): Caveat | undefined;
  /** Returns a warning if the count of lag frames is unreliable for the frames that have just run. */
  lagWarning?(): string | undefined;
}

export interface Quirks {
  /**
   * The options that romtab implements itself, each with its choices. A run or a file that does not name an option gets
   * its first choice, so neither the order nor the effect of the choices may ever change.
   */
  options?: Record<`romtab_${string}`, string[]>;
  /** Chooses the options for a new run of this ROM. The run stores them, so this may change freely. */
  defaults?(rom: Uint8Array, given: Record<string, string>): Record<string, string> | undefined;
  /** Overrides the file's extension, for a core that picks its hardware by the file's name. */
  extension?(options: Record<string, string>): string | undefined;
  attach(booted: BootedCore): Hooks;
}

export const isOwnOption = (name: string): boolean => name.startsWith("romtab_");
