/** A call to the host, which the build plants wherever a core may forgive what would crash its console. */
export interface Tap {
  /**
   * `oddAddress` reports each odd address that the core's check for address errors would store at `address`, even while
   * that check is off. `optionRead` reports a read of the option whose byte is at `address`.
   */
  kind: "oddAddress" | "optionRead";
  address: number;
}

export interface CoreDescription {
  /** The end of its package's name, `@emulatorjs/core-<name>`. */
  name: string;
  /** That package's version. The core's function indices, code offsets and heap addresses hold for it alone. */
  version: string;
  /** What `retro_get_system_info` must report. */
  libraryName: string;
  licence: { name: string; commercialUse: boolean };
  source: string;
  /** `CoreHooks.tapped` is told of each by its index here. */
  taps?: Tap[];
  /** The slots into which the build puts functions that the host calls, by their names in the core's `code.json`. */
  exposed?: Record<string, number>;
  /** Files that the core expects in its working directory. They start as zeros, and snapshots hold them. */
  workingFiles?: { name: string; size: number }[];
  /** Set for a core that goes on drawing into a frame after handing it over, which the host then copies. */
  frameCopyBytes?: number;
  /**
   * For a core whose own cheats answer the CPU's reads of an address, as a Game Genie does. A byte that
   * is changed in the ROM instead would show in every window that its bank is switched to.
   */
  readCheats?: { most: number; spell(address: number, value: number, compare?: number): string };
}
