/** Shows a C value as JSON, or on one line. */
import { CallError, unlessRefused } from "../errors.ts";
import { formatAddress, hexDigits } from "../hex.ts";
import type { MemoryReader } from "../memory/reader.ts";
import type { TypeRef } from "./c-types.ts";
import { plainType, sizeOf } from "./type-names.ts";
import {
  addressIn,
  childrenOf,
  elementCount,
  hasGap,
  isScalar,
  noValue,
  readBytes,
  readScalar,
  type Scalar,
  type TypedValue,
} from "./typed-value.ts";

export type Json = number | string | null | Json[] | { [member: string]: Json };

const ELLIPSIS = "…";
const MAX_DEPTH = 12;
const MAX_TEXT = 256;
const MAX_OPAQUE_BYTES = 32;

/** The fewest digits that give the same 32-bit float, so that 0.1f shows as 0.1. */
function shortestFloat(value: number): number {
  for (let digits = 1; digits < 9; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return rounded;
  }
  return Number(value.toPrecision(9));
}

function showScalar(value: TypedValue, type: Scalar, memory: MemoryReader): number | string {
  const number = readScalar(value, type, memory);
  if (typeof number === "bigint" || !Number.isFinite(number)) return String(number);
  if (type.kind === "pointer") return formatAddress(number);
  if (type.kind === "enum") return type.values.find((each) => each.value === number)?.name ?? number;
  return type.kind === "float" && type.size === 4 ? shortestFloat(number) : number;
}

/** Bytes of no known type are given in hex, and code as its address. */
function showOpaque(value: TypedValue, memory: MemoryReader): string {
  const { storage } = value;
  const size = sizeOf(value.type);
  if (size === undefined)
    return storage.kind === "memory" ? `at ${formatAddress(storage.address)}` : "unknown";
  const bytes = readBytes(value, Math.min(size, MAX_OPAQUE_BYTES), memory);
  const hex = Array.from(bytes, (byte) => hexDigits(byte).toLowerCase()).join("");
  return `bytes ${hex}${size > bytes.length ? ELLIPSIS : ""}`;
}

function isChar(ref: TypeRef): boolean {
  const type = plainType(ref);
  return type.kind === "integer" && type.style === "char" && type.size === 1;
}

const isPrintable = (byte: number) => (byte >= 0x20 && byte < 0x7f) || byte === 0x0a || byte === 0x09;

/** The text at the start of an array of `char`. `isWhole` says that only zeros follow it. */
function textIn(value: TypedValue, memory: MemoryReader): { text: string; isWhole: boolean } | undefined {
  const type = plainType(value.type);
  if (type.kind !== "array" || !type.count || !isChar({ table: value.type.table, id: type.of }))
    return undefined;
  if (hasGap(value, type.count, memory)) return undefined;
  const bytes = readBytes(value, Math.min(type.count, MAX_TEXT), memory);
  const letters = bytes.includes(0) ? bytes.subarray(0, bytes.indexOf(0)) : bytes;
  if (letters.length === 0 || !letters.every(isPrintable)) return undefined;
  const isWhole = type.count <= MAX_TEXT && bytes.subarray(letters.length).every((byte) => byte === 0);
  return { text: String.fromCharCode(...letters), isWhole };
}

function textAt(address: number, memory: MemoryReader, most: number): string | undefined {
  let text = "";
  while (text.length < most) {
    const byte = unlessRefused(() => memory.readByte(address + text.length));
    if (byte === 0) break;
    if (byte === undefined || !isPrintable(byte)) return undefined;
    text += String.fromCharCode(byte);
  }
  return text;
}

/**
 * Gives a struct as an object, an array as an array, a pointer as "0x…", an enum as its name, and an array of `char`
 * as a string if that loses nothing. Past about `characters`, the rest of each array or struct becomes "…", and
 * `cut` is the expression of the first part that is left out. A member that is optimised out is null.
 * It throws if the value is missing or cannot be read.
 */
export function valueAsJson(
  root: TypedValue,
  memory: MemoryReader,
  characters = 2000,
): { value: Json; cut?: string } {
  let left = characters;
  let cut: string | undefined;

  const leaf = (json: number | string | null) => {
    left -= JSON.stringify(json).length + 1;
    return json;
  };
  const show = (value: TypedValue, depth: number): Json => {
    const type = plainType(value.type);
    if (isScalar(type) && depth > 0 && hasGap(value, type.size, memory)) return leaf(null);
    if (isScalar(type)) return leaf(showScalar(value, type, memory));
    const isArray = Boolean(elementCount(value.type));
    if (!isArray && !("members" in type)) return leaf(showOpaque(value, memory));
    const text = textIn(value, memory);
    if (text?.isWhole) return leaf(text.text);
    const entries: [string, Json][] = [];
    left -= 2;
    // Each child takes at least two characters, so the limit is reached before this list ends.
    for (const child of childrenOf(value, memory, 0, Math.max(left, 0) + 1)) {
      if (left <= 0 || depth === MAX_DEPTH) {
        cut ??= child.expression;
        entries.push([ELLIPSIS, ELLIPSIS]);
        break;
      }
      if (!isArray) left -= child.name.length + 3;
      entries.push([child.name, show(child, depth + 1)]);
    }
    return isArray ? entries.map(([, json]) => json) : Object.fromEntries(entries);
  };

  if (root.storage.kind === "missing") throw noValue(root.expression, root.storage.why);
  const value = show(root, 0);
  return cut === undefined ? { value } : { value, cut };
}

function summaryOf(value: TypedValue, memory: MemoryReader, room: number): string {
  const type = plainType(value.type);
  if (isScalar(type)) {
    if (hasGap(value, type.size, memory)) return "<optimised out>";
    const shown = String(showScalar(value, type, memory));
    const isText =
      type.kind === "pointer" && Number(shown) && isChar({ table: value.type.table, id: type.to });
    const text = isText ? textAt(addressIn(Number(shown), type.size, memory), memory, room) : undefined;
    return text === undefined ? shown : `${shown} ${JSON.stringify(text)}`;
  }
  const isArray = Boolean(elementCount(value.type));
  if (!isArray && !("members" in type)) return showOpaque(value, memory);
  const text = textIn(value, memory);
  if (text) return JSON.stringify(text.text) + (text.isWhole ? "" : ELLIPSIS);
  let list = "";
  for (const child of childrenOf(value, memory, 0, Math.max(room, 0) + 1)) {
    if (list) list += ", ";
    if (list.length >= room) {
      list += ELLIPSIS;
      break;
    }
    if (!isArray) list += `${child.name}: `;
    list += summaryOf(child, memory, room - list.length - 1);
  }
  return isArray ? `[${list}]` : `{${list}}`;
}

/** One line such as `{x: 3, tiles: [1, 2, …]}`. A value that is missing or cannot be read gives the reason in `<…>`. */
export function summarizeValue(value: TypedValue, memory: MemoryReader, characters = 100): string {
  if (value.storage.kind === "missing") return `<no value, because ${value.storage.why}>`;
  try {
    const summary = summaryOf(value, memory, characters);
    return summary.length > characters ? summary.slice(0, characters - 1) + ELLIPSIS : summary;
  } catch (error) {
    if (error instanceof CallError) return `<${error.message}>`;
    throw error;
  }
}
