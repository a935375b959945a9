import { viewOf } from "../../base/bytes.ts";
import type { CodeLayout } from "../contract/code-layout.ts";

const VECTORS_END = 0x100;
/** The 68000's exceptions, by the numbers of their vectors. The rest are reserved, or cannot happen on this console. */
const NAMES: Record<number, string> = {
  1: "reset",
  2: "busError",
  3: "addressError",
  4: "illegalInstruction",
  5: "divisionByZero",
  6: "chk",
  7: "trapv",
  8: "privilegeViolation",
  9: "trace",
  10: "lineA",
  11: "lineF",
  26: "external",
  28: "hblank",
  30: "vblank",
  ...Object.fromEntries(Array.from({ length: 16 }, (_, trap) => [32 + trap, `trap${trap}`])),
};

export function codeLayout(rom: Uint8Array): CodeLayout {
  if (rom.length < VECTORS_END) return { entries: [] };
  return {
    entries: Object.entries(NAMES).map(([number, name]) => ({
      name,
      address: viewOf(rom).getUint32(4 * Number(number)) & 0xffffff,
      vector: { offset: 4 * Number(number), length: 4 },
      mayBeUnused: name !== "reset",
    })),
    header: [{ offset: 0, length: VECTORS_END }],
  };
}
