import fc from "fast-check";
import { expect, test } from "vitest";
import { range } from "../disassembly/round-trip.ts";
import { isFull, slowTest } from "../support/tier.ts";
import { combinations, M68000, sampled, unmeant } from "./gnu.ts";

const { assemble, compare, decode, gnuHex, hex, origin, textsOf } = M68000;
const names = { lives: 0xff8010, score: 0xff0010, level: 0x8000, far: 0x200000 };
const game = { addressOf: (name) => names[name] };

test("every opcode assembles to what GNU as gives", () => {
  const samples = sampled(range(0x10000), 41).map((word) => [
    word >> 8,
    word & 255,
    0,
    20,
    0,
    22,
    0,
    24,
    0,
    26,
  ]);
  const { differences, taken } = compare(textsOf(samples, (distance) => Math.abs(distance) < 256));
  const isOddBranch = ({ line, ours }) => /^b..\.s .*[13579]\)$/.test(line) && ours === "refused";
  expect(differences.filter((difference) => !isOddBranch(difference))).toEqual([]);
  // The chip has 45,816 opcodes, of which 2,048 branch to an odd address.
  expect(taken).toBeGreaterThanOrEqual(isFull ? 45_816 - 2048 : 1000);
}, 120_000);

slowTest(
  "every mnemonic, size and pair of modes that GNU as takes gives its bytes",
  () => {
    const modes =
      "%d1 a1 (a1) (a1)+ -(sp) 4(a1) (4,a1,d2.w) (%a1,%d2) 0x1234 0x123456 .+8(pc) 8(pc) #20 #-20 sr ccr usp d0-d2/a4".split(
        " ",
      );
    const mnemonics =
      `move movea moveq movem movep add adda addi addq addx sub cmp cmpa cmpi cmpm and andi or eor lea pea
    exg swap ext link unlk btst bset lsl roxr clr tst tas nbcd abcd scc st mulu divs chk jmp jsr stop neg`.split(
        /\s+/,
      );
    const operands = [...modes, ...combinations(modes, [","], modes)];
    const result = compare(combinations(mnemonics, ["", ".b", ".w", ".l"], [" "], operands));
    // GNU as shortens to MOVEQ, and takes a size or a bit that the instruction does not have.
    expect(unmeant(result, /^move\.l #-?20,%d1|^(btst|bset)(\.l .*,(?!%d1)|\S* #-)/)).toEqual([]);
    expect(result.taken).toBeGreaterThan(2500);
  },
  120_000,
);

test("a listing assembles to the same instruction, with names or without", () => {
  const word = fc.integer({ min: 0, max: 0xffff });
  const even = fc.oneof(
    word.map((value) => value & ~1),
    fc.constantFrom(0, 0xff, 0x7ffe, 0x8000, 0xfffe).map((value) => value & ~1),
  );
  const address = fc.oneof(
    fc.constantFrom(0, 0x200, 0xfffff0),
    fc.integer({ min: 0, max: 0x7ffff0 }).map((half) => half * 2),
  );
  const words = fc.tuple(word, even, even, even, even);
  const comesBack = fc.property(words, address, fc.boolean(), (all, at, isNamed) => {
    const nameOf = (place) => (isNamed ? `at${place}` : undefined);
    const listed = decode(Uint8Array.from(all.flatMap((each) => [each >> 8, each & 255])), at, {}, nameOf);
    fc.pre(!listed.text.startsWith(".byte") && (listed.target ?? 0) % 2 === 0);
    const { bytes } = assemble(listed.text, { address: at, addressOf: (name) => Number(name.slice(2)) });
    const again = decode(bytes, at, {}, nameOf);
    // An immediate source makes ADD into ADDI, which does the same.
    const withoutI = ({ text, ...rest }) => ({ ...rest, text: text.replace("i.", ".") });
    expect(withoutI(again)).toEqual(withoutI(listed));
  });
  fc.assert(comesBack, { seed: 68_000, numRuns: isFull ? 30_000 : 500 });
}, 120_000);

test("the spellings of vasm and asm68k mean what the plain ones do", () => {
  const pairs = [
    ["MOVE.W ( 4 , A0 , D1.L ) , - ( SP )", "move.w 4(a0,d1.l), -(a7)"],
    ["move (a0,d1),d0", "move.w 0(a0,d1.w), d0"],
    ["move.w 0(a0),d0", "move.w (0:w,a0), d0"],
    ["move.w (2+2)(a0),(1+1)*2", "move.w 4(a0), (4).w"],
    ["movel %fp,%d0 | a comment", "move.l a6, d0"],
    ["movew %a0@+,%sp@- : movew %a0@,%a1@(-4)", "move.w (a0)+, -(sp); move.w (a0), -4(a1)"],
    ["jmp %pc@(2,%d0:w) : tstb %a0@(%d1:l)", "jmp 2(pc,d0.w); tst.b 0(a0,d1.l)"],
    ["move.w #1 | 2,d0", "move.w #3, d0"],
    ["move.l #'SEGA',$a14000", "move.l #$53454741, ($a14000).l"],
    ["move.b #'(',d0", "move.b #40, d0"],
    ["move.w #%1010,d0", "move.w #10, d0"],
    ["add.w #1,d0", "addi.w #1, d0"],
    ["addi.w #1,a0", "adda.w #1, a0"],
    ["cmpi.l #1,a0", "cmpa.l #1, a0"],
    ["move.b #1,ccr", "move.w #1, ccr"],
    ["andi #$fe,ccr", "andi.b #$fe, ccr"],
    ["moveq.l #$ffffffff,d0", "moveq #-1, d0"],
    ["movep.w (a0),d0", "movep.w 0(a0), d0"],
    ["movem.l (sp)+,d0-a6", "movem.l (sp)+, d0-d7/a0-a6"],
    ["movem d0-3/a1,-(sp)", "movem.w d0-d3/a1, -(sp)"],
    ["exg.l a0,d1", "exg d1, a0"],
    ["lsl d1", "lsl.w #1, d1"],
    ["asr #1,(a0)", "asr.w (a0)"],
    ["shs.b d0 : slo d0", "scc d0; scs d0"],
    ["bhs.b * : blo.w * : dbf d0,* : dblo d0,*", "bcc.s .; bcs.w .; dbra d0, .; dbcs d0, ."],
    ["move.w lives,score", "move.w ($ffff8010).w, ($ff0010).l"],
    [
      "tst.w lives.w : tst.w $8010.w : tst.w $ffff8010",
      "tst.w (-$7ff0).w; tst.w (-$7ff0).w; tst.w (-$7ff0).w",
    ],
    ["tst.b $1001 : lea $1001,a0", "tst.b ($1001).w; lea ($1001).w, a0"],
    ["tst.w (level)", "tst.w ($8000).l"],
    ["lea lives,a0 : lea (lives).w,a0", "lea ($ff8010).l, a0; lea ($ffff8010).w, a0"],
    ["movea.w #lives,a0 : clr.b lives(a1)", "movea.w #-$7ff0, a0; clr.b -$7ff0(a1)"],
    ["jra far : jbsr far", "jmp ($200000).l; jsr ($200000).l"],
    ["jeq far", "bne.s .+8; jmp ($200000).l"],
  ];
  const both = (side) => pairs.map((pair) => pair[side]).join("\n");
  expect(hex(both(0), game).match(/..../g)).toEqual(gnuHex(both(1)).match(/..../g));
  expect(hex("* a comment\n rts\n cnop 0,4")).toBe("4e754e71");
  expect(hex("move.l #1,d0")).toBe("203c00000001");
});

test.each([
  [0, "60000002"],
  [2, "6002"],
  [126, "607e"],
  [128, "60000082"],
  [0x7ffc, "60007ffe"],
  [0x7ffe, "4ef900108004"],
])("a branch over %i bytes is %s", (gap, expected) => {
  expect(hex(`jra end\n ds.b ${gap}\nend:`).replace(/(0000)*$/, "")).toBe(expected);
  if (expected.startsWith("60"))
    expect(hex(`bra end\n ds.b ${gap}\nend:`)).toMatch(new RegExp(`^${expected}`));
});

test("an address that is short only until the code grows settles as a long one", () => {
  expect(hex("tst.w end\nend:", { address: 0x7ffa })).toBe("4a787ffe");
  expect(hex("tst.w end\nend:", { address: 0x7ffc })).toBe("4a7900008002");
});

test("before (pc), a label or six digits are an address, and a small number is a distance", () => {
  expect(hex(`lea $${(origin + 16).toString(16)}(pc),a0`)).toBe("41fa000e");
  expect(hex("lea $000210(pc),a0", { address: 0x200 })).toBe("41fa000e");
  const { bytes, notes } = assemble("lea $210(pc),a0", { address: 0x200 });
  expect([[...bytes], notes]).toEqual([
    [0x41, 0xfa, 2, 0x10],
    [expect.stringContaining("taken as a distance")],
  ]);
});

test.each([
  ["move.w $1001,d0", "$1001 is odd, and the 68000 cannot read or write a word"],
  ["jmp $1001", "cannot run code at an odd address"],
  ["bne *+5", "cannot run code at an odd address"],
  ["dc.b 1 : nop", "An instruction cannot be at $100001"],
  ["tst.w level.w", "$8000 needs .l"],
  ["move.b a0,d0", "move can be .l or .w, but not .b"],
  ["move.w d0,4(pc)", "cannot take label(pc) as its second operand"],
  ["add.w (a0),(a1)", "It takes Dn or An."],
  ["lea (a0)+,a1", "lea cannot take (An)+ as its first operand"],
  ["btst.l #8,(a0)", "btst can be .b, but not .l"],
  ["bra.s *+2", "cannot go to the next instruction"],
  ["bra.s *+130", "reaches from -128 to 127"],
  ["beq far", "Write jeq"],
  ["bf *", "no instruction"],
  ["moveq #$ff,d0", "from -128 to 127"],
  ["addq #0,d0", "from 1 to 8"],
  ["trap #16", "from 0 to 15"],
  ["lsl.w #2,(a0)", "only one bit"],
  ["move.w $8000(a0),d0", "from -32768 to 32767"],
  ["move.w 128(a0,d0),d0", "from -128 to 127"],
  ["move.w (a0,d0.w*2),d0", "cannot scale an index"],
  ["move.w (d0),d1", "Only a0 to a7"],
  ["move.w 2(a0)+,d1", "no address of the form"],
  ["move.b #256,d0", "does not fit in 8 bits"],
  ["movem.l d3-d1,-(sp)", "rising ranges"],
  ["move.w d0,d1 copy it", 'Put ";" before a comment'],
  ["rts d0", "takes no operands"],
])("%s is refused", (source, cause) => {
  expect(() => assemble(source, game)).toThrow(cause);
});
