import type { CodeLayout } from "../contract/code-layout.ts";
import { isBs93, loadAddress } from "./formats.ts";

/** The CPU's vectors for NMI and IRQ, which programs put in RAM. */
const RAM_VECTORS = [0xfffa, 0xfffe];

/** A cartridge starts with an encrypted loader, so only a bare program has an entry point that can be read. */
export function codeLayout(rom: Uint8Array): CodeLayout {
  return {
    entries: isBs93(rom) ? [{ name: "start", address: loadAddress(rom) }] : [],
    ramVectors: RAM_VECTORS,
  };
}
