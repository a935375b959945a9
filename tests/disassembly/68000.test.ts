import { expect, test } from "vitest";
import { loadDecoder } from "../../worker/formats/instructions/decoders.ts";
import { gas68000 as assemble } from "./assemblers.ts";
import { changed, counts, listing, range, roundTrip } from "./round-trip.ts";

const decode = await loadDecoder("68000");
const origin = 0x100000;

test("every opcode of the 68000 comes back from the GNU assembler", () => {
  const samples = range(0x10000).map((opcode) => [opcode >> 8, opcode & 255, 0, 20, 0, 22, 0, 24, 0, 26]);
  const nameFrom = (here) => (address) =>
    Math.abs(address - here) < 256 ? `.+(${address - here})` : undefined;
  const branchesToOddAddress = ({ hex }) => /^6..[13579bdf]/.test(hex);
  const result = roundTrip({ decode, assemble, samples, origin, nameFrom, lacks: branchesToOddAddress });
  // The chip has 45,815 opcodes, and ILLEGAL.
  expect(counts(result)).toEqual({ same: 43_648, aliases: 120, unchecked: 2048, invalid: 0x10000 - 45_816 });
  // The assembler writes `add #1, d0` as ADDI.
  const withoutI = (alias) => ({ ...alias, assembled: alias.assembled.replace("i.", ".") });
  expect(changed(result.aliases.map(withoutI))).toEqual([]);
});

test("flows, targets and operands are those of the source", () => {
  const rows = [
    ["top: bne.s end", "branch", { target: origin + 4 }],
    ["bsr.s top", "call", { target: origin }],
    ["end: bra.w top", "jump", { target: origin }],
    ["dbra d0, top", "branch", { target: origin }],
    ["jsr top(pc)", "call", { target: origin }],
    ["jmp ($000200).l", "jump", { target: 0x200 }],
    ["jmp top(pc,d0.w)", "jump"],
    ["jsr (a0)", "call"],
    ["trap #15", "call"],
    ["rts", "return"],
    ["rte", "return"],
    ["rtr", "return"],
    ["stop #$2700", "next"],
    ["illegal", "invalid"],
    ["lea top(pc), a1", "next"],
    ["movem.l top(pc), d0-d2/d7/a0", "next", { operand: origin }],
    ["movem.w d1/a2-a6, -(sp)", "next"],
    ["btst #1, top(pc)", "next", { operand: origin }],
    ["move.b top(pc,a3.l), -$4(a0,d7.w)", "next", { operand: origin }],
    ["tst.w ($ffff8000).w", "next", { operand: 0xff8000 }],
    ["move.l ($ff0000).l, ($c00004).l", "next", { operand: 0xc00004 }],
    ["link a6, #-$8", "next"],
  ];
  const names = { [origin]: "top", [origin + 4]: "end" };
  expect(listing({ decode, assemble, rows, origin, names })).toEqual(
    rows.map(([source, ...rest]) => [source.replace(/^\w+: /, ""), ...rest]),
  );
});
