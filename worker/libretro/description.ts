import type { Insertion } from "../wasm/insertions.ts";

/** The version of the `@emulatorjs/core-*` packages. Function indices and heap addresses hold for it alone. */
export const CORE_VERSION = "4.2.3";

export interface CoreDescription {
  /** As in `@emulatorjs/core-<name>`. */
  name: string;
  /** What `retro_get_system_info` must report. */
  libraryName: string;
  licence: { name: string; commercialUse: boolean };
  source: string;
  /** What the build plants in the stock binary. A change moves the sites of the probes that come after it. */
  insertions: Insertion[];
  /** Files that the core expects in its working directory. They start as zeros, and snapshots hold them. */
  workingFiles?: { name: string; size: number }[];
  /** The size of a frame, for a core that draws on into it after handing it over. */
  frameCopyBytes?: number;
  /**
   * For a core whose own cheats answer the CPU's reads of an address, as a Game Genie does. A byte that
   * is changed in the ROM instead would show in every window that its bank is switched to.
   */
  readCheats?: { most: number; spell(address: number, value: number, compare?: number): string };
}
