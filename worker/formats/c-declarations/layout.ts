/** Places the members of a struct or union as a compiler does. */
import type { Member, TypeId } from "../../base/expressions/c-types.ts";
import type { Dialect } from "./dialects.ts";

export interface Field {
  name?: string | undefined;
  type: TypeId;
  size: number;
  alignment: number;
  /** The bits of a bit field. */
  width?: number | undefined;
  /** What `__attribute__((aligned))` asks for, which packing does not undo. */
  forcedAlignment?: number | undefined;
  /** The most that `#pragma pack` or `__attribute__((packed))` lets it be aligned to. */
  packing?: number | undefined;
}

export const roundUp = (value: number, multiple: number) => Math.ceil(value / multiple) * multiple;

function alignmentOf({ alignment, packing = alignment, forcedAlignment = 1 }: Field): number {
  return Math.max(Math.min(alignment, packing), forcedAlignment);
}

/** The first bit of a bit field, given the first that is free. `unitEnd` ends the integer that cc65 is filling. */
function bitFieldStart(field: Field, width: number, free: number, unitEnd: number, dialect: Dialect): number {
  const unit = field.size * 8;
  switch (dialect.bitFields) {
    case "units":
      return width > 0 && free + width <= unitEnd ? free : Math.max(free, unitEnd);
    case "bytes":
      return width > 0 && (free % 8) + width <= 8 ? free : roundUp(free, 8);
    case "withinType":
      return width > 0 && (free % 8) + width <= unit ? free : roundUp(free, 8);
    case "aligned": {
      const fits = field.packing !== undefined || (free % unit) + width <= unit;
      return width > 0 && fits ? free : roundUp(free, unit);
    }
    case "packed":
      return width > 0 ? free : roundUp(free, dialect.maxAlignment * 8);
  }
}

/** What a bit field adds to the alignment of its struct. */
function bitFieldAlignment(field: Field, width: number, start: number, dialect: Dialect): number {
  if (dialect.bitFields !== "packed") return width === 0 ? field.alignment : alignmentOf(field);
  if (width === 0) return dialect.maxAlignment;
  // GCC treats one that is a whole, aligned integer as an ordinary member.
  const isWhole = [16, 32, 64].includes(width) && start % (dialect.maxAlignment * 8) === 0;
  return isWhole ? alignmentOf(field) : 1;
}

function bitsAt(start: number, size: number, { endian }: Dialect): Pick<Member, "offset" | "bits"> {
  const before = start % 8;
  const bytes = Math.ceil((before + size) / 8);
  const shift = endian === "little" ? before : bytes * 8 - before - size;
  return { offset: Math.floor(start / 8), bits: { bytes, shift, size } };
}

export function layOut(
  kind: "struct" | "union",
  fields: Field[],
  dialect: Dialect,
): { members: Member[]; size: number; alignment: number } {
  const members: Member[] = [];
  // These three count bits.
  let [free, unitEnd, end] = [0, 0, 0];
  let alignment = 1;
  for (const field of fields) {
    const { name, type, width } = field;
    if (kind === "union") [free, unitEnd] = [0, 0];
    if (width === undefined) {
      const start = roundUp(Math.max(free, unitEnd), alignmentOf(field) * 8);
      members.push({ name, type, offset: start / 8 });
      alignment = Math.max(alignment, alignmentOf(field));
      free = start + field.size * 8;
    } else {
      const start = bitFieldStart(field, width, free, unitEnd, dialect);
      if (name !== undefined) members.push({ name, type, ...bitsAt(start, width, dialect) });
      alignment = Math.max(alignment, bitFieldAlignment(field, width, start, dialect));
      if (dialect.bitFields === "units" && width > 0 && start >= unitEnd) unitEnd = start + field.size * 8;
      free = start + width;
    }
    end = Math.max(end, free, kind === "union" ? unitEnd : 0);
  }
  return { members, size: roundUp(Math.ceil(end / 8), alignment), alignment };
}
