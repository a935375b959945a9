/** What the GBA's cheat devices have in common: their codes are short programs. */
import { CallError } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import { Joypad } from "../../cores/libretro/api.ts";
import type { Cell, Condition, Effect, TESTS, Write } from "../../formats/cheats/effect.ts";
import type { CheatValue, DecodedCode } from "../contract/code-format.ts";

export const ROM = 0x08000000;
export const ROM_SIZE = 0x02000000;
const KEYINPUT = 0x04000130;
const ALL_KEYS = 0x3ff;
/** The bits of KEYINPUT, each 0 while its button is down. */
const KEYS = (["A", "B", "SELECT", "START", "RIGHT", "LEFT", "UP", "DOWN", "R", "L"] as const).map(
  (key) => Joypad[key],
);
/** The sizes of EWRAM, IWRAM, the registers, the palette, VRAM, OAM and SRAM, by the address's top byte. */
const AREA_SIZES: Record<number, number> = {
  2: 0x40000,
  3: 0x8000,
  4: 0x400,
  5: 0x400,
  6: 0x18000,
  7: 0x400,
  14: 0x10000,
};

export type Line = [first: number, second: number];
export type Test = (typeof TESTS)[number];

export function linesOf(lines: string[]): Line[] {
  return lines.map((line) => line.split(" ").map((digits) => Number.parseInt(digits, 16)) as Line);
}

/** Nothing marks a code's format or its key, so a line that makes no sense must be refused. */
export function expectSense(holds: unknown): asserts holds {
  if (!holds) throw new CallError("it is no instruction");
}

export function needsButton(): never {
  throw new CallError("it needs the button on the device, which romtab does not have");
}

function cell(address: number, size: Cell["size"], value: number) {
  if (address % 0x1000000 >= (AREA_SIZES[address >>> 24] ?? 0))
    throw new CallError(`there is no RAM at ${formatAddress(address)}`);
  // The ARM7 ignores the low bits of an address that is not aligned.
  return { address: address - (address % size), size, value: value % 256 ** size };
}

const padOf = (keys: number) => KEYS.reduce<number>((mask, id, bit) => mask | (((keys >> bit) & 1) << id), 0);

/** Turns lines into effects. Until `decode` ends, a condition's `skip` counts instructions and not effects. */
export class Program {
  readonly #instructions: Effect[][] = [];
  readonly #pokes: CheatValue[] = [];
  #at = 0;

  constructor(private readonly lines: Line[]) {}

  get length(): number {
    return this.#instructions.length;
  }

  /** `read` is given the first line of each instruction, and takes any others with `next`. */
  decode(read: (line: Line) => void): DecodedCode {
    while (this.#at < this.lines.length) {
      const line = this.next();
      this.#instructions.push([]);
      read(line);
    }
    const effects = this.#instructions.flatMap((own, at, all) =>
      own.map((effect) =>
        "skip" in effect
          ? { ...effect, skip: all.slice(at + 1, at + 1 + effect.skip).flat().length }
          : effect,
      ),
    );
    return { pokes: this.#pokes, effects };
  }

  next(): Line {
    const line = this.lines[this.#at++];
    if (!line) throw new CallError("its last line is missing");
    return line;
  }

  write(address: number, size: Cell["size"], value: number, more: Partial<Write> = {}): void {
    this.#add({ kind: "write", ...cell(address, size, value), ...more });
  }

  patch(halfword: number, value: number): void {
    this.#pokes.push({ address: ROM + 2 * halfword, size: 2, value });
  }

  /** The core hides KEYINPUT, so a test of that register becomes a test of the controller. */
  test(address: number, size: Cell["size"], test: Test, value: number, skip: number): Condition {
    const tested = cell(address, size, value);
    const shift = 8 * (tested.address - KEYINPUT);
    if (shift !== 0 && shift !== 8) return this.#add({ kind: "if", ...tested, test, skip });
    const [keys, bits] = [size === 1 ? 0xff << shift : ALL_KEYS, tested.value << shift];
    if (test === "any") return this.keys(bits, bits, true, skip);
    if (test === "eq" || test === "ne") return this.keys(keys, keys & ~bits, test === "ne", skip);
    throw new CallError("it compares the buttons by size");
  }

  keys(among: number, down: number, negated: boolean, skip: number): Condition {
    return this.#add({ kind: "pad", among: padOf(among), down: padOf(down), negated, skip });
  }

  never(skip: number): Condition {
    return this.#add({ kind: "never", skip });
  }

  #add<Added extends Effect>(effect: Added): Added {
    this.#instructions.at(-1)?.push(effect);
    return effect;
  }
}
