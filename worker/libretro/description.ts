/** The version of the `@emulatorjs/core-*` packages. Function indices and heap addresses hold for it alone. */
export const CORE_VERSION = "4.2.3";

/** A place in a core's binary: the file offset of an instruction, as `wasm-objdump -d` prints it. */
export type CodeOffset = number;

/** Where one instruction reads all of the bus, the local that holds the address and the controllers' addresses. */
export type PadRead = CodeOffset | { at: CodeOffset; local: number; addresses: number[] };

export interface CoreDescription {
  /** As in `@emulatorjs/core-<name>`. */
  name: string;
  /** What `retro_get_system_info` must report. */
  libraryName: string;
  licence: { name: string; commercialUse: boolean };
  source: string;
  /**
   * Instructions that run only when the game reads a controller. Cores ask the host for input on every
   * frame, whatever the game does, so the build plants a flag at these places to tell lag frames.
   */
  padReads: PadRead[];
  /** The size of a frame, for a core that draws on into it after handing it over. */
  frameCopyBytes?: number;
  /**
   * For a core whose own cheats answer the CPU's reads of an address, as a Game Genie does. A byte that
   * is changed in the ROM instead would show in every window that its bank is switched to.
   */
  readCheats?: { most: number; spell(address: number, value: number, compare?: number): string };
}
