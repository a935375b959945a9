import { CallError } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import type { Cheat } from "../../formats/cheats/effect.ts";
import type { CheatValue, CodeFormat } from "../../platforms/contract/code-format.ts";
import type { CodeReader } from "./code-reader.ts";

type Changes = Pick<Cheat, "rom" | "effects">;

/** Spells out changes byte by byte, so that equivalent codes compare equal. A ROM byte that stays the same is left out. */
function meaningOf({ emulator: { bus, image } }: CodeReader, { rom, effects }: Changes): string {
  const covers = rom
    .filter(({ offsets, value }) => offsets.some((offset) => image.underCodes(offset) !== value))
    .map(({ address, value, compare }) => `${address}?${compare}:${value}`);
  const writes = effects.flatMap((effect) => {
    if (effect.kind !== "write" || effect.repeat || effect.operation) return JSON.stringify(effect);
    return split(effect, 1, bus.endian).map(({ address, value }) => `${effect.region}@${address}:${value}`);
  });
  return [...covers, ...writes].join();
}

function split(
  { address, size, value, compare }: CheatValue,
  unit: CheatValue["size"],
  endian: "little" | "big",
): CheatValue[] {
  return Array.from({ length: size / unit }, (_, at) => {
    const below = endian === "big" ? size - unit * (at + 1) : unit * at;
    const partOf = (number: number) => Math.floor(number / 256 ** below) % 256 ** unit;
    return {
      address: address + at * unit,
      size: unit,
      value: partOf(value),
      compare: compare === undefined ? undefined : partOf(compare),
    };
  });
}

/** Widens a poke to whole words with the ROM's own bytes, for a device that replaces ROM a word at a time. */
function asWords({ emulator: { bus, image } }: CodeReader, poke: CheatValue): CheatValue[] {
  const wanted = new Map(split(poke, 1, bus.endian).map(({ address, value }) => [address, value]));
  const byteAt = (address: number) =>
    wanted.get(address) ?? image.underCodes(bus.find(address)?.offset ?? 0) ?? 0;
  return [...new Set([...wanted.keys()].map((address) => address - (address % 2)))].map((address) => {
    const [first, second] = [byteAt(address), byteAt(address + 1)];
    return { address, size: 2, value: bus.endian === "big" ? first * 256 + second : second * 256 + first };
  });
}

/** Finds the shortest code that does just what the poke does, when it is typed in with no format named. */
function encode(reader: CodeReader, name: string, poke: CheatValue): string | undefined {
  const format = reader.formats[name] as CodeFormat;
  const wanted = meaningOf(reader, reader.place(poke));
  const units = ([4, 2, 1] as const).filter((unit) => unit <= poke.size);
  const ways = [...units.map((unit) => split(poke, unit, reader.emulator.bus.endian)), asWords(reader, poke)];
  for (const pokes of ways) {
    try {
      const cheat = reader.read(pokes.map((one) => format.encode?.(one) ?? "").join("+"));
      if (cheat.format === name && meaningOf(reader, cheat) === wanted) return cheat.code;
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
    }
  }
  return undefined;
}

/** Makes a code in each format. One for a switched bank gets a compare byte, so that it leaves other banks alone. */
export function makeCodes(reader: CodeReader, given: CheatValue, romOffset?: number, format?: string) {
  const { bus, image } = reader.emulator;
  const { rom } = reader.place(given);
  const isBanked = rom.some(({ offsets }) => offsets.length > 1);
  const start = romOffset ?? bus.find(given.address)?.offset ?? 0;
  const bytes = rom.map((_, at) => image.underCodes(start + at) ?? 0);
  const original = (bus.endian === "big" ? bytes : bytes.reverse()).reduce(
    (sum, byte) => sum * 256 + byte,
    0,
  );
  const poke = { ...given, compare: given.compare ?? (isBanked ? original : undefined) };
  const names = format === undefined ? Object.keys(reader.formats) : [reader.formatNamed(format)];
  const codes = names.flatMap((name) => {
    const code = reader.formats[name]?.encode && encode(reader, name, poke);
    return code ? [[name, code] as const] : [];
  });
  const target = rom.length > 0 ? "ROM" : "RAM";
  if (codes.length === 0) {
    const compared = poke.compare === undefined ? "" : " with a compare value";
    throw new CallError(
      `No ${names.join(" or ")} code changes ${target} at ${formatAddress(poke.address)}${compared}. Leave "format" out to see those that do.`,
    );
  }
  return { target, compare: poke.compare, codes: Object.fromEntries(codes) };
}
