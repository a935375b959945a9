import { hexDigits } from "../../base/hex.ts";
import type { Cpu } from "../../base/memory/bus.ts";
import { type CheatValue, type CodeFormat, eachLine } from "../../platforms/contract/code-format.ts";

const NUMBER = "([\\dA-F]{1,8})";
const SHAPE = new RegExp(`(?:(\\w+)@)?${NUMBER}(?:\\?${NUMBER})?:${NUMBER}(?::${NUMBER})?`);

function pokeOf([region, address = "", before, value = "", after]: (string | undefined)[]): CheatValue {
  const compare = before ?? after;
  const digits = Math.max(value.length, compare?.length ?? 0);
  return {
    address: Number.parseInt(address, 16),
    region: region?.toLowerCase(),
    size: digits <= 2 ? 1 : digits <= 4 ? 2 : 4,
    value: Number.parseInt(value, 16),
    compare: compare === undefined ? undefined : Number.parseInt(compare, 16),
  };
}

/** ADDRESS:VALUE, with a compare value as FCEUX has it (ADDRESS?COMPARE:VALUE) or as Mesen does (last). */
export function rawFormat({ addressBits }: Cpu): CodeFormat {
  const encode = ({ address, region, size, value, compare }: CheatValue) => {
    const place = region
      ? `${region}@${hexDigits(address, 4)}`
      : hexDigits(address, Math.max(4, 2 * Math.ceil(addressBits / 8)));
    return `${place}${compare === undefined ? "" : `?${hexDigits(compare, 2 * size)}`}:${hexDigits(value, 2 * size)}`;
  };
  return {
    example: "ADDRESS:VALUE in hex",
    shape: SHAPE,
    tidy: (groups) => encode(pokeOf(groups)),
    decode: eachLine((line) => pokeOf(SHAPE.exec(line.toUpperCase())?.slice(1) ?? [])),
    encode,
  };
}
