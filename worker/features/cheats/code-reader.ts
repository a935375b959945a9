import { CallError, quote, unknownName } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import type { Emulator } from "../../engine/emulator/emulator.ts";
import { bytesOf, isWritable } from "../../engine/emulator/run-effects.ts";
import type { Cheat, Effect, RomCode } from "../../formats/cheats/effect.ts";
import { countWrites, MOST_CODE_CHARACTERS, MOST_WRITES } from "../../formats/cheats/effect-schema.ts";
import type {
  CheatValue,
  CodeFormat,
  CodeFormats,
  DecodedCode,
} from "../../platforms/contract/code-format.ts";
import { rawFormat } from "./raw-codes.ts";
import { retroArchFormat } from "./retroarch-codes.ts";

/** Consecutive lines of a code that are all in one format. */
interface LineGroup extends DecodedCode {
  format: string;
  lines: string[];
  end: number;
}

/** Printed lists of cheats show ?? or XX where the player chooses a value. */
const PLACEHOLDER = /\?\?|\?$|XX|YY|\d[XY]$|[*#]/;

/** ADDRESS=VALUE or ADDRESS=COMPARE?VALUE, which older versions of Snes9x and bsnes write with slashes. */
const SNES9X_CODE = /\b([\dA-F]{1,8}) ?[=/] ?(?:([\dA-F]{1,2}) ?[?/] ?)?([\dA-F]{1,2})\b/g;

function separated(text: string): string {
  return text
    .toUpperCase()
    .replace(/[‐-―]/g, "-")
    .replace(
      SNES9X_CODE,
      (_, address, compare, value) => `${address}${compare ? `?${compare}` : ""}:${value}`,
    )
    .replace(/[\s+,;]+/g, "+")
    .replace(/\+?([-:?@])\+?(?=.)/g, "$1")
    .replace(/(^|[+:?@])\$/g, "$1")
    .replace(/(^|[+:?@])0X(?=[\dA-F]+[:?]|(?<=:0X))/g, "$1")
    .replace(/^\+|\+$/g, "");
}

/** Turns what people type into cheats for one machine. */
export class CodeReader {
  readonly formats: Record<string, CodeFormat>;
  readonly #patterns = new Map<string, RegExp>();

  static async for(emulator: Emulator): Promise<CodeReader> {
    return new CodeReader(emulator, (await emulator.platform.codes?.())?.codes ?? { formats: {} });
  }

  private constructor(
    readonly emulator: Emulator,
    codes: CodeFormats,
  ) {
    this.formats = {
      ...codes.formats,
      raw: rawFormat(emulator.platform.cpus[0]),
      retroArch: retroArchFormat(emulator, codes.retroArchRam),
    };
    for (const [name, { shape }] of Object.entries(this.formats))
      this.#patterns.set(name, new RegExp(`${shape.source}(?:\\+|$)`, "y"));
  }

  /** An example of each format that people type. */
  get examples(): Record<string, string> {
    const typed = Object.entries(this.formats).filter(([, { example }]) => example);
    return Object.fromEntries(typed.map(([name, { example }]) => [name, example]));
  }

  formatNamed(given: string): string {
    const plain = given.replace(/[\s_-]/g, "").toLowerCase();
    const name = Object.keys(this.formats).find((known) => known.toLowerCase() === plain);
    if (name) return name;
    throw unknownName(`format of the ${this.emulator.platform.name}`, given, Object.keys(this.examples));
  }

  /** `format` is one name, or several joined by "+". `key`, from `keyIn`, is tried first as a line before the code. */
  read(text: string, { format, key }: { format?: string; key?: string } = {}): Cheat {
    if (text.length > MOST_CODE_CHARACTERS)
      throw new CallError(`A code has ${MOST_CODE_CHARACTERS} characters at most.`);
    const names = format?.split("+").map((name) => this.formatNamed(name)) ?? Object.keys(this.formats);
    const code = separated(text);
    const keyed = key === undefined ? undefined : this.#groupAt(separated(`${key}+${code}`), 0, names);
    const groups =
      keyed &&
      !(keyed instanceof CallError) &&
      keyed.lines.length > 1 &&
      keyed.end > code.length + (key?.length ?? 0)
        ? [keyed]
        : this.#groupsOf(code, names);
    const cheat: Cheat = {
      code: groups.flatMap(({ lines }) => lines).join("+"),
      format: [...new Set(groups.map((group) => group.format))].join("+"),
      enabled: true,
      rom: [],
      effects: [],
    };
    for (const { pokes, effects } of groups) {
      // A condition cannot skip past the lines of its own format.
      const left = (at: number) => effects.length - at - 1;
      cheat.effects.push(
        ...effects.map((one, at) => ("skip" in one ? { ...one, skip: Math.min(one.skip, left(at)) } : one)),
      );
      for (const poke of pokes) {
        const { rom, effects: writes } = this.place(poke);
        cheat.rom.push(...rom);
        cheat.effects.push(...writes);
      }
    }
    if (countWrites(cheat.effects) > MOST_WRITES)
      throw new CallError(`${quote(text)} makes more than ${MOST_WRITES} writes in a frame.`);
    return cheat;
  }

  /** Marks the writes that must go through the hardware's handler, because storing the bytes is not enough. */
  acting(cheat: Cheat): Cheat {
    const { bus, access } = this.emulator;
    const needsAct = (one: Effect) =>
      one.kind === "write" && bytesOf(bus, one)?.some(({ region }) => region.name in access.writers);
    return { ...cheat, effects: cheat.effects.map((one) => (needsAct(one) ? { ...one, acts: true } : one)) };
  }

  /** The line of a master code with which the game's other codes are encrypted. */
  keyIn({ code, format }: Cheat): string | undefined {
    return this.formats[format]?.key?.exec(code)?.[0];
  }

  /** Turns a poke into a ROM code, which is applied once, or else into a write that is repeated after every frame. */
  place(poke: CheatValue): Pick<Cheat, "rom" | "effects"> {
    const { address, region, size, value, compare } = poke;
    const { bus, platform } = this.emulator;
    if (region) bus.spanIn(region, address, size);
    else if (address + size > 2 ** platform.cpus[0].addressBits)
      throw new CallError(`${formatAddress(address)} is outside the ${platform.cpus[0].name}'s bus.`);
    const byteOf = (number: number, at: number) =>
      (number >>> (8 * (bus.endian === "big" ? size - 1 - at : at))) & 0xff;
    const rom = Array.from({ length: size }, (_, at): RomCode => {
      const byte = {
        value: byteOf(value, at),
        ...(compare !== undefined && { compare: byteOf(compare, at) }),
      };
      if (region) return { ...byte, offsets: region === "rom" ? [address + at] : [] };
      return {
        ...byte,
        address: address + at,
        offsets: this.#romOffsets({ ...byte, address: address + at, size: 1 }),
      };
    });
    if (rom.every(({ offsets }) => offsets.length > 0)) return { rom, effects: [] };
    const cell = { address, ...(region && { region }), size };
    const test: Effect[] =
      compare === undefined ? [] : [{ kind: "if", ...cell, test: "eq", value: compare, skip: 1 }];
    return { rom: [], effects: [...test, { kind: "write", ...cell, value }] };
  }

  /** A code is for every bank that can be at its address, unless it fits the bank that is usually there. */
  #romOffsets({ address, compare }: CheatValue): number[] {
    const { bus, platform, rom } = this.emulator;
    const found = bus.find(address);
    if (found && isWritable(found)) return [];
    const map = platform.addressMap(rom);
    const switched = map.switchedOffsets?.(address);
    if (!switched) return found?.region.name === "rom" ? [found.offset] : [];
    const usual = map.offsetOf(address, map.usualBankAt?.(address));
    const fitsUsual = map.usualBankAt && usual !== undefined && (compare ?? rom[usual]) === rom[usual];
    return fitsUsual ? [usual] : switched;
  }

  #groupsOf(code: string, names: string[]): LineGroup[] {
    const groups: LineGroup[] = [];
    do {
      const start = groups.at(-1)?.end ?? 0;
      const group = this.#groupAt(code, start, names) ?? this.#unreadable(code.slice(start), names);
      if (group instanceof CallError) throw group;
      groups.push(group);
    } while ((groups.at(-1)?.end ?? 0) < code.length);
    return groups;
  }

  /** Returns undefined if the text there has the shape of none of the formats. */
  #groupAt(code: string, start: number, names: string[]): LineGroup | CallError | undefined {
    const refusals: string[] = [];
    let tried = "";
    for (const name of names) {
      const [format, pattern] = [this.formats[name] as CodeFormat, this.#patterns.get(name) as RegExp];
      const lines: string[] = [];
      let end = start;
      pattern.lastIndex = start;
      for (let match = pattern.exec(code); match; match = pattern.exec(code)) {
        lines.push(format.tidy(match.slice(1)));
        end = pattern.lastIndex;
      }
      if (lines.length === 0) continue;
      try {
        return { format: name, lines, end, ...format.decode(lines) };
      } catch (error) {
        if (!(error instanceof CallError)) throw error;
        tried ||= lines.join("+");
        refusals.push(`As ${name}, ${error.message}.`);
      }
    }
    return tried ? new CallError(`${quote(tried)} cannot be used. ${refusals.join(" ")}`) : undefined;
  }

  #unreadable(rest: string, names: string[]): CallError {
    const shapes = Object.entries(this.examples).filter(([name]) => names.includes(name));
    const advice = PLACEHOLDER.test(rest)
      ? "If it has blanks such as ?? or XX, fill in the value that you want, in hex."
      : `Its codes look like: ${shapes.map(([name, example]) => `${example} (${name})`).join(", ")}.`;
    return new CallError(`${quote(rest)} is not a code for the ${this.emulator.platform.name}. ${advice}`);
  }
}
