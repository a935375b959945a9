import { expect, test } from "vitest";
import { Random } from "../../worker/features/explorer/random.ts";
import { range } from "../disassembly/round-trip.ts";
import { casesOf, isFull, slowTest } from "../support/tier.ts";
import { rebuild, syntheticGame } from "./synthetic.ts";

const SEED = Number(process.env.SEED ?? 1);
/** The assemblers choose other forms for operands that are zero, small, or small once their sign is extended. */
const EDGES = [0, 0, 0, 0, 1, 2, 0x7f, 0x80, 0xfe, 0xff, 0xff];

const below = (random, count) => Math.floor(random.next() * count);

function bytesFrom(seed) {
  const random = new Random(seed);
  const any = () => below(random, 256);
  return { any, operand: () => (random.chance(0.5) ? random.pick(EDGES) : any()) };
}

const aligned =
  (unit, mode = {}) =>
  (offset) =>
    offset % unit === 0 && mode;
const MODES = {
  "65816": (offset) => ({ shortA: offset % 7 < 3, shortIndex: offset % 5 < 2 }),
  "68000": aligned(2),
  arm: (offset) => (offset & 0x100 ? aligned(2, { thumb: true }) : aligned(4))(offset),
};
const VARIABLES = [0, 0x80, 0xff, 0x2000, 0xc000, 0xff00, 0x10000, 0x7e0000, 0xff0000, 0xff8000].map(
  (address) => ({
    name: `at_${address}`,
    address,
    size: address > 0xffff ? 0x8000 : 0x80,
  }),
);

/** Each has the least share of its code that must be written as instructions, and not as bytes. */
const SETS = [
  ["6502", 0.75],
  ["65c02", 0.8],
  ["huc6280", 0.9],
  ["65816", 0.9],
  ["sm83", 0.99],
  ["z80", 0.97],
  ["68000", 0.7],
  ["arm", 0.75],
];

async function expectExact(game, least) {
  const { faults, tally } = await rebuild(game);
  expect(faults).toEqual([]);
  expect(tally.code).toBeGreaterThan(game.program.rom.length / 8);
  expect(1 - tally.codeAsBytes / tally.code).toBeGreaterThan(least);
}

test.for(SETS)(
  "random bytes as %s code, with overlaps and an odd size, build the same",
  async ([set, least]) => {
    const { any, operand } = bytesFrom(SEED);
    const size = isFull ? 0x30001 : 0x1001;
    const rom = Uint8Array.from({ length: size }, (_, at) => (at & 0x200 ? operand() : any()));
    const overlaps = (offset) => offset % 202 === 0;
    await expectExact(
      await syntheticGame(set, rom, { modeAt: MODES[set], overlaps, variables: VARIABLES }),
      least - 0.1,
    );
  },
);

const after = (...prefix) => range(256).map((opcode) => [...prefix, opcode]);
const words = (write) => range(0x10000).map(write);
const Z80_OPCODES = [[], [0xcb], [0xed], [0xdd], [0xfd], [0xdd, 0xcb, 5], [0xfd, 0xcb, 0xfb]].flatMap(
  (prefix) => after(...prefix),
);
const times = (count, opcodes) => range(count).flatMap(() => opcodes);

/** Bits 27-20 and 7-4 choose an ARM instruction. The others are often 0 or 15, or repeat a register. */
function armOpcodes() {
  const random = new Random(SEED);
  const nibble = () => random.pick([0, 0, 0, 15, 13, 1, below(random, 16), below(random, 16)]);
  return times(48, range(4096)).map((bits) => [
    ((bits & 15) << 4) | nibble(),
    (nibble() << 4) | nibble(),
    (bits & 0xf0) | nibble(),
    (below(random, 15) << 4) | (bits >> 8),
  ]);
}

/** Each row has the set, the size of a slot, its opcodes, the mode and the least share of instructions. */
const ALL_OPCODES = casesOf(
  [],
  [
    ["6502", 4, () => times(40, after()), {}, 0.85],
    ["65c02", 4, () => times(40, after()), {}, 0.85],
    ["huc6280", 8, () => times(40, after()), {}, 0.9],
    ["65816", 4, () => times(40, after()), { shortA: true }, 0.98],
    ["65816", 4, () => times(40, after()), { shortIndex: true }, 0.98],
    ["sm83", 4, () => times(20, [...after(), ...after(0xcb)]), {}, 0.99],
    ["z80", 4, () => times(10, Z80_OPCODES), {}, 0.2],
    [
      "68000",
      10,
      () =>
        times(
          3,
          words((word) => [word >> 8, word & 255]),
        ),
      {},
      0.75,
    ],
    ["arm", 2, () => words((word) => [word & 255, word >> 8]), { thumb: true }, 0.9],
    ["arm", 4, armOpcodes, {}, 0.5],
  ],
);

slowTest.for(ALL_OPCODES)(
  "every opcode of the %s builds the same (%#)",
  { timeout: 200_000 },
  async ([set, slot, opcodes, mode, least]) => {
    const { operand } = bytesFrom(SEED);
    const rom = Uint8Array.from(
      opcodes().flatMap((opcode) => range(slot).map((at) => opcode[at] ?? operand())),
    );
    await expectExact(
      await syntheticGame(set, rom, { modeAt: aligned(slot, mode), variables: VARIABLES }),
      least,
    );
  },
);
