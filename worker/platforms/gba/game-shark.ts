/** Datel's two devices: the GameShark (sold as Action Replay versions 1 and 2), and Action Replay version 3. */
import { CallError } from "../../base/errors.ts";
import { hexDigits } from "../../base/hex.ts";
import type { Condition } from "../../formats/cheats/effect.ts";
import { type CheatValue, type CodeFormat, type DecodedCode, joinedBy } from "../contract/code-format.ts";
import { expectSense, type Line, linesOf, needsButton, Program, ROM, ROM_SIZE } from "./code-program.ts";

type Key = readonly [number, number, number, number];

interface Device {
  key: Key;
  decode(lines: Line[]): DecodedCode;
  encode(poke: CheatValue): Line[];
}

const TEA_DELTA = 0x9e3779b9;
const TEA_ROUNDS = 32;
/** A line with this as its second word identifies the game. */
const GAME_ID = 0x001dc0de;
const CHANGE_KEY = 0xdeadface;
const SIZES = [1, 2, 4] as const;

const mix = (word: number, sum: number, a: number, b: number) =>
  ((word << 4) + a) ^ (word + sum) ^ ((word >>> 5) + b);

const isInRom = (address: number) => address >= ROM && address < ROM + ROM_SIZE;

/** The Tiny Encryption Algorithm. */
function decrypt([first, second]: Line, key: Key): Line {
  for (let round = TEA_ROUNDS; round > 0; round--) {
    second = (second - mix(first, round * TEA_DELTA, key[2], key[3])) >>> 0;
    first = (first - mix(second, round * TEA_DELTA, key[0], key[1])) >>> 0;
  }
  return [first, second];
}

function encrypt([first, second]: Line, key: Key): Line {
  for (let round = 1; round <= TEA_ROUNDS; round++) {
    first = (first + mix(second, round * TEA_DELTA, key[0], key[1])) >>> 0;
    second = (second + mix(first, round * TEA_DELTA, key[2], key[3])) >>> 0;
  }
  return [first, second];
}

function isGameId([first, second]: Line): boolean {
  if (first === CHANGE_KEY) throw new CallError("it changes the key (DEADFACE), which romtab cannot follow");
  return second === GAME_ID;
}

const Shark = { WRITE_LIST: 3, PATCH: 6, BUTTON: 8, IF: 0xd, IF_LINES: 0xe, HOOK: 0xf } as const;
const SHARK_TESTS = ["eq", "ne", "le", "ge"] as const;

function readShark(program: Program, [first, second]: Line): void {
  const [type, address] = [first >>> 28, first & 0x0fffffff];
  const size = SIZES[type];
  if (size) {
    expectSense(size === 4 || second <= 0xffff);
    program.write(address, size, second);
  } else if (type === Shark.WRITE_LIST) {
    expectSense(address > 0 && address <= 0xffff);
    // The count includes the value itself, which the device also treats as an address.
    for (let left = address - 1; left > 0; left -= 2)
      for (const target of program.next().slice(0, left)) program.write(target, 4, second);
  } else if (type === Shark.PATCH) {
    expectSense((second & 0xcfff0000) === 0);
    program.patch(first & 0xffffff, second & 0xffff);
  } else if (type === Shark.IF) {
    const test = SHARK_TESTS[second >>> 20];
    expectSense(test);
    program.test(address, 2, test, second, 1);
  } else if (type === Shark.IF_LINES) {
    const test = SHARK_TESTS[second >>> 28];
    expectSense(test && address <= 0xffffff);
    program.test(second & 0x0fffffff, 2, test, first, address >>> 16);
  } else if (type === Shark.BUTTON && second <= 0xffff) needsButton();
  else expectSense(type === Shark.HOOK && isInRom(address) && second <= 0xffff);
}

export const gameShark: Device = {
  key: [0x09f4fbbd, 0x9681884a, 0x352027e9, 0xf3dee5a7],
  decode(lines) {
    const program = new Program(lines);
    return program.decode((line) => isGameId(line) || readShark(program, line));
  },
  encode: ({ address, size, value }) => [
    isInRom(address)
      ? [Shark.PATCH * 2 ** 28 + ((address - ROM) >>> 1), value]
      : [SIZES.indexOf(size) * 2 ** 28 + address, value],
  ],
};

/** The top byte of a line, or of its second word where the first is 0. */
const Replay = { HOOK: 0xc4, REGISTER_16: 0xc6, REGISTER_32: 0xc7 } as const;
const Special = {
  END: 0x00,
  SLOW: 0x08,
  BUTTON: 0x10,
  PATCH: 0x18,
  END_IF: 0x40,
  ELSE: 0x60,
  SLIDE: 0x80,
} as const;
const Base = { FILL: 0, POINTER: 1, ADD: 2 } as const;
const Reach = { BLOCK: 2 } as const;
const REPLAY_TESTS = [undefined, "eq", "ne", "slt", "sgt", "lt", "gt", "any"] as const;
const REGISTERS = 0x04000000;

const unpacked = (word: number) => ((word << 4) & 0x0f000000) | (word & 0xfffff);

class ReplayReader {
  /** The open blocks, each with the instruction that began it. */
  readonly #blocks: { condition: Condition; start: number }[] = [];

  constructor(private readonly program: Program) {}

  read([first, second]: Line): void {
    const { program } = this;
    const type = first >>> 24;
    const [base, test, size] = [type >> 6, REPLAY_TESTS[(type >> 3) & 7], SIZES[(type >> 1) & 3]];
    const address = unpacked(first);
    if (first === 0) this.#special(second);
    else if (type === Replay.HOOK) expectSense(second <= 0xffff);
    else if (type === Replay.REGISTER_16 || type === Replay.REGISTER_32)
      program.write(REGISTERS + (first & 0xffffff), type === Replay.REGISTER_16 ? 2 : 4, second);
    else if (test) {
      expectSense(type % 2 === 0 && second < 256 ** (size ?? 0));
      const skip = base < Reach.BLOCK ? base + 1 : Infinity;
      const condition = size ? program.test(address, size, test, second, skip) : program.never(skip);
      if (base === Reach.BLOCK) this.#blocks.push({ condition, start: program.length });
    } else {
      expectSense(size && type % 2 === 0 && base <= Base.ADD);
      const above = Math.floor(second / 256 ** size);
      const repeat = { count: above + 1, addressStep: size, valueStep: 0 };
      expectSense(base === Base.FILL ? above < 0x10000 : base === Base.POINTER || above === 0);
      if (base === Base.POINTER) program.write(address, size, second, { pointerOffset: above * size });
      else if (base === Base.ADD) program.write(address, size, second, { operation: "add" });
      else program.write(address, size, second, above > 0 ? { repeat } : {});
    }
  }

  #special(word: number): void {
    const { program } = this;
    const [type, size] = [(word >>> 24) & ~6, SIZES[(word >>> 25) & 3]];
    if (type === Special.PATCH) program.patch(word & 0xffffff, program.next()[0] & 0xffff);
    else if (type === Special.SLIDE && size) {
      const [value, steps] = program.next();
      const repeat = {
        count: (steps >>> 16) & 0xff,
        addressStep: (steps & 0xffff) * size,
        valueStep: steps >>> 24,
      };
      program.write(unpacked(word), size, value, { repeat });
    } else if (type === Special.END_IF || type === Special.ELSE) {
      const block = this.#blocks.pop();
      expectSense(block);
      block.condition.skip = program.length - block.start;
      if (type === Special.ELSE)
        this.#blocks.push({ condition: program.never(Infinity), start: program.length });
    } else if (type === Special.BUTTON || type === Special.SLOW) needsButton();
    else expectSense(word === Special.END);
  }
}

export const actionReplay: Device = {
  key: [0x7aa9648f, 0x7fae6994, 0xc0efaad5, 0x42712c57],
  decode(lines) {
    const program = new Program(lines);
    const reader = new ReplayReader(program);
    return program.decode((line) => isGameId(line) || reader.read(line));
  },
  encode: ({ address, size, value }) =>
    isInRom(address)
      ? [
          [0, Special.PATCH * 2 ** 24 + ((address - ROM) >>> 1)],
          [value, 0],
        ]
      : [[(SIZES.indexOf(size) << 25) | ((address & 0x0f000000) >> 4) | (address & 0xfffff), value]],
};

/** Published codes are usually encrypted, as the device takes them, but some lists give them decrypted. */
export function datelFormat(device: Device, example: string, isEncrypted: boolean): CodeFormat {
  const spell = (line: Line) =>
    encrypt(line, device.key)
      .map((word) => hexDigits(word, 8))
      .join(" ");
  return {
    example,
    shape: /([\dA-F]{8})[-+]?([\dA-F]{8})/,
    tidy: joinedBy(" "),
    decode: (lines) =>
      device.decode(linesOf(lines).map((line) => (isEncrypted ? decrypt(line, device.key) : line))),
    ...(isEncrypted && { encode: (poke) => device.encode(poke).map(spell).join("+") }),
  };
}
