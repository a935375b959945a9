import fc from "fast-check";
import { expect, test } from "vitest";
import { loadDecoder } from "../../worker/formats/instructions/decoders.ts";
import { LONGEST_INSTRUCTION } from "../../worker/formats/instructions/instruction.ts";

test.each(["6502", "65c02", "huc6280", "65816", "sm83", "z80", "68000", "arm"])(
  "any bytes decode as %s, and an instruction that is cut short is invalid",
  async (set) => {
    const decode = await loadDecoder(set);
    const anyBytes = fc.uint8Array({ minLength: LONGEST_INSTRUCTION, maxLength: LONGEST_INSTRUCTION });
    const anyMode = fc.record({ thumb: fc.boolean(), shortA: fc.boolean(), shortIndex: fc.boolean() });
    const decodes = fc.property(anyBytes, anyMode, (bytes, mode) => {
      const { length, text } = decode(bytes, 0x8000, mode);
      expect(text).toMatch(/^(?!.*undefined)[^A-Z]+$/);
      expect(length).toBeGreaterThan(0);
      // One byte, since half of Thumb's BL is an instruction.
      const cut = decode(bytes.subarray(0, Math.min(1, length - 1)), 0x8000, mode);
      expect(cut).toMatchObject({ flow: "invalid", length: 1 });
    });
    fc.assert(decodes, { numRuns: 300 });
  },
);
