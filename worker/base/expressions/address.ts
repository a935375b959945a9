import { CallError, quote, unknownName } from "../errors.ts";

/** A whole number written as 10, 0x0A, $0A or 0b1010. */
export function parseNumber(text: string): number | undefined {
  const [, sign, digits] = /^\s*(-?)(\d+|(?:0x|\$)[\da-f]+|0b[01]+)\s*$/i.exec(text) ?? [];
  if (digits === undefined) return undefined;
  const value = Number(digits.replace("$", "0x"));
  return sign ? -value : value;
}

export interface Names {
  addressOf(name: string): number | undefined;
  names(): string[];
}

/** Splits `enemies+4` into its name or number, and its offset. */
export function splitAddress(address: string): { name: string; offset: number } {
  const [, base = address, sign, offsetText = "0"] = /^(.+?)\s*([+-])\s*(\w+|\$\w+)\s*$/.exec(address) ?? [];
  const offset = parseNumber(offsetText);
  if (offset === undefined) throw new CallError(`The offset in ${quote(address)} is not a number.`);
  return { name: base.trim().replace(/^&/, ""), offset: sign === "-" ? -offset : offset };
}

/** A number or a name, with an optional offset: `$C06C`, `lives`, `enemies+4`. */
export function resolveAddress(address: number | string, symbols: Names): number {
  if (typeof address === "number") return address;
  const { name, offset } = splitAddress(address);
  const start = parseNumber(name) ?? symbols.addressOf(name);
  if (start !== undefined) return start + offset;
  if (/^[\da-f]+h?$/i.test(name)) {
    throw new CallError(`${quote(name)} is not an address. For hex, write "0x${name.replace(/h$/i, "")}".`);
  }
  throw unknownName("symbol", name, symbols.names());
}
