/** Where a core parts from its console: what romtab puts right, and what a call's result must otherwise say. */

import type { Bus } from "../../base/memory/bus.ts";
import type { Core, CoreHooks } from "../../cores/libretro/core.ts";

/** Something that did not go as on the console. */
export interface Caveat {
  /** `docs/reference/platforms.md` lists them. */
  kind: string;
  /** Whole sentences, for an agent or a person. */
  message: string;
  /**
   * A `crash` would end the game on a console, and a `fault` makes it run wrongly here. Each is told once for its
   * instruction, in a replay too. A `fact` is told once, and an `event` by every call in which it happens.
   */
  nature: "crash" | "fault" | "fact" | "event";
  instruction?: { pc: number; romOffset?: number | undefined; text: string };
  /** What the instruction reached for. */
  address?: number | undefined;
}

/** A core that has just booted. */
export interface Console {
  core: Core;
  rom: Uint8Array;
  /** Those of the run, romtab's own included. */
  options: Record<string, string>;
  /** With the banks as they are now. It is too slow for every frame. */
  bus(): Bus;
  tell(caveat: Caveat): void;
}

/**
 * What must outlast a frame is kept in the heap, from `QUIRK_STATE`, and options take effect there at power-on. So a
 * saved state goes on as it was played, whichever run loads it.
 */
export interface Hooks extends CoreHooks {
  /** Returns what this ROM needs and will not get, a sentence each. */
  powerOn?(): string[];
  afterReset?(): void;
  /** The first `crash` since power-on or a reset. */
  pastCrash?(): Caveat | undefined;
  /** Why the frames that have just run give a false count of lag frames. */
  doubtLag?(): string | undefined;
}

export interface Quirks {
  /**
   * The choices of options that romtab carries out itself. A run or a file that does not name one has the first, so
   * neither that order nor what a choice does may ever change.
   */
  options?: Record<`romtab_${string}`, string[]>;
  /** What a new run of this ROM gets. The run stores it, so this may change freely. */
  defaults?(rom: Uint8Array, given: Record<string, string>): Record<string, string> | undefined;
  /** For a core that picks its hardware by the file's name. */
  extension?(options: Record<string, string>): string | undefined;
  attach(console: Console): Hooks;
}

export const isOwnOption = (name: string): boolean => name.startsWith("romtab_");
