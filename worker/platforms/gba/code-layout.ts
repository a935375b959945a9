import type { CodeLayout } from "../contract/code-layout.ts";
import { hasHeader } from "./header.ts";
import { CARTRIDGE, entryOf, MULTIBOOT_ENTRY } from "./multiboot.ts";

/** The BIOS calls the address that is stored here, which has a mirror at the end of the RAM's range. */
const INTERRUPT_HANDLER = [0x03007ffc, 0x03fffffc];

export function codeLayout(rom: Uint8Array): CodeLayout {
  const isSkipped = hasHeader(rom) && entryOf(rom) >= MULTIBOOT_ENTRY;
  return {
    entries: [{ name: "reset", address: CARTRIDGE, mode: { thumb: false } }],
    header: isSkipped ? [{ offset: 4, length: MULTIBOOT_ENTRY - 4 }] : [],
    ramVectors: INTERRUPT_HANDLER,
  };
}
