/** The CodeBreaker, whose codes the GameShark SP and the Xploder take too. */
import { CallError } from "../../base/errors.ts";
import { hexDigits } from "../../base/hex.ts";
import { type CodeFormat, joinedBy } from "../contract/code-format.ts";
import { expectSense, type Line, linesOf, Program, ROM, ROM_SIZE } from "./code-program.ts";

const Type = {
  GAME_ID: 0,
  HOOK: 1,
  WRITE_8: 3,
  SLIDE: 4,
  BYTES: 5,
  WRITE_16: 8,
  KEY: 9,
  IF_KEYS: 0xd,
} as const;
const OPERATIONS = { 2: "or", 6: "and", 14: "add" } as const;
const TESTS = { 7: "eq", 10: "ne", 11: "gt", 12: "lt", 15: "any" } as const;
/** An IF_KEYS line always has this address. */
const KEYS_DOWN = 0x20;
const EWRAM = 0x02000000;
const LINE_BITS = 48;
const SHUFFLES = 80;

const bytesOf = ([first, second]: Line) =>
  [first >>> 24, first >>> 16, first >>> 8, first, second >>> 8, second].map((byte) => byte & 0xff);
const numberOf = (bytes: number[]) => bytes.reduce((sum, byte) => sum * 256 + (byte & 0xff), 0);

/** Makes random words from three draws of C's `rand` each. It first reseeds itself from its output `skips` times. */
function generator(seed: number, skips = 0): () => number {
  let state = seed;
  const draw = () => {
    state = Math.imul(state, 0x41c64e6d) + 0x3039;
    return (state >>> 16) & 0x7fff;
  };
  const next = () => ((draw() << 30) | (draw() << 15) | draw()) >>> 0;
  for (let left = skips; left > 0; left--) state = next();
  return next;
}

/** Decryption permutes a line's bits, masks them, chains the bytes from each end, and masks them again. */
function decrypter([first, second]: Line): (line: Line) => Line {
  const partners = Array.from({ length: LINE_BITS }, (_, bit) => bit);
  const swap = (list: number[], a: number, b: number) => {
    [list[a], list[b]] = [list[b] as number, list[a] as number];
  };
  const random = generator((second & 0xff) ^ 0x1111);
  for (let left = SHUFFLES; left > 0; left--) swap(partners, random() % LINE_BITS, random() % LINE_BITS);
  const maskFrom = (next: () => number) => bytesOf([next(), next()]);
  const outer = maskFrom(generator((second >> 8) ^ 0xf254, second >> 8));
  const inner = maskFrom(generator(0x4efad1c3, (first >>> 24) & 0xf));
  return (line) => {
    const bits = bytesOf(line).flatMap((byte) => Array.from({ length: 8 }, (_, bit) => (byte >> bit) & 1));
    for (let bit = LINE_BITS - 1; bit >= 0; bit--) swap(bits, bit, partners[bit] as number);
    const bytes = outer
      .map((mask, at) => mask ^ bits.slice(8 * at, 8 * at + 8).reduceRight((sum, bit) => sum * 2 + bit))
      .map((byte, at, all) => byte ^ (first >> 8) ^ (all[at + 1] ?? 0))
      .map((byte, at, all) => byte ^ first ^ (all[at - 1] ?? 0) ^ (inner[at] as number));
    return [numberOf(bytes.slice(0, 4)), numberOf(bytes.slice(4))];
  };
}

function read(program: Program, [first, value]: Line): void {
  // Published codes use the first mirrors of EWRAM.
  const [type, address] = [first >>> 28, first & ((first & 0x0ff00000) === EWRAM ? 0x0f03ffff : 0x0fffffff)];
  if (type in OPERATIONS)
    program.write(address, 2, value, { operation: OPERATIONS[type as keyof typeof OPERATIONS] });
  else if (type in TESTS) program.test(address, 2, TESTS[type as keyof typeof TESTS], value, 1);
  else if (type === Type.WRITE_8) program.write(address, 1, value);
  else if (type === Type.WRITE_16 && address >= ROM && address < ROM + ROM_SIZE)
    program.patch((address - ROM) >> 1, value);
  else if (type === Type.WRITE_16) program.write(address, 2, value);
  else if (type === Type.SLIDE) {
    const [counts, addressStep] = program.next();
    program.write(address, 2, value, {
      repeat: { count: counts & 0xffff, addressStep, valueStep: counts >>> 16 },
    });
  } else if (type === Type.BYTES) {
    for (let done = 0; done < 2 * value; )
      for (const byte of bytesOf(program.next()).slice(0, 2 * value - done))
        program.write(address + done++, 1, byte);
  } else if (type === Type.IF_KEYS && address === KEYS_DOWN) program.keys(value, value, false, 1);
  else
    expectSense(
      value <= 0xff && (type === Type.GAME_ID ? address <= 0xffff : type === Type.HOOK && address < ROM_SIZE),
    );
}

export const codeBreaker: CodeFormat = {
  example: "82003884 0063",
  shape: /([\dA-F]{8})[-+]?([\dA-F]{4})/,
  tidy: joinedBy(" "),
  key: /^9\w{7} \w{4}/,
  decode(texts) {
    const lines = linesOf(texts);
    const key = lines[0] && lines[0][0] >>> 28 === Type.KEY ? lines[0] : undefined;
    const program = new Program(key ? lines.slice(1).map(decrypter(key)) : lines);
    try {
      expectSense(!key || lines.length > 1);
      return program.decode((line) => read(program, line));
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      throw new CallError(
        `${error.message}. If it is encrypted, first apply the game's master code, which starts with 9`,
      );
    }
  },
  encode: ({ address, size, value }) =>
    `${hexDigits(size === 1 ? Type.WRITE_8 : Type.WRITE_16, 1)}${hexDigits(address, 7)} ${hexDigits(value, 4)}`,
};
