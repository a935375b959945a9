import type { CodeOffset } from "../wasm/insertions.ts";

/** A call of the host that the build plants wherever a core may let pass what its console would not. */
export interface Tap {
  /**
   * `oddAddress` gives the host each odd address for which the core has code that would store it at `address` and
   * fault. `optionRead` stands in for each read of the option's byte at `address`.
   */
  kind: "oddAddress" | "optionRead";
  address: number;
  /** The index of the call's WASM type: `(i32) -> ()` for the first kind, and `() -> i32` for the second. */
  type: number;
  within?: [first: CodeOffset, last: CodeOffset];
}

export interface CoreDescription {
  /** As in `@emulatorjs/core-<name>`. */
  name: string;
  /** That package's version. The core's function indices, code offsets and heap addresses hold for it alone. */
  version: string;
  /** What `retro_get_system_info` must report. */
  libraryName: string;
  licence: { name: string; commercialUse: boolean };
  source: string;
  /** Unlike insertions, these move no probe outside their own functions. `CoreHooks.tapped` hears them by their index here. */
  taps?: Tap[];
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
