import type { CodeLayout } from "../contract/code-layout.ts";
import { vectorEntries } from "../shared/vector-entries.ts";
import { Field, findHeader } from "./header.ts";

const NATIVE_VECTORS = 0x24;
/** The CPU starts in emulation mode. */
const AT_RESET = { shortA: true, shortIndex: true, dataBank: 0, directPage: 0 };

export function codeLayout(rom: Uint8Array): CodeLayout {
  const fields = findHeader(rom)?.fields;
  if (!fields) return { entries: [] };
  const offset = fields.byteOffset - rom.byteOffset;
  return {
    entries: [
      ...vectorEntries(rom, offset + Field.RESET, ["reset"]).map((entry) => ({ ...entry, mode: AT_RESET })),
      ...vectorEntries(rom, offset + NATIVE_VECTORS, ["cop", "brk", "", "nmi", "", "irq"]),
    ],
    header: [{ offset, length: fields.length }],
  };
}
