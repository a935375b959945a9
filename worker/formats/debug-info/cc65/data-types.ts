import type { TypeId } from "../../../base/expressions/c-types.ts";
import type { ProgramTypes } from "./program-types.ts";

/** A span's type is an array (8x), the x + 1 bytes of its count, and the code of its element. */
const ARRAY = /^8(?:0..|1.{4}|2.{6}|3.{8})(\w+)$/;

/** The elements of `.byte`, `.word`, `.dword`, `.addr` and `.faraddr`. That of `.dbyt` is big-endian, and is left out. */
const ELEMENTS: Record<string, { size: number; isPointer?: true }> = {
  "20": { size: 1 },
  "21": { size: 2 },
  "23": { size: 4 },
  "4100": { size: 2, isPointer: true },
  "4200": { size: 3, isPointer: true },
};

/** Gives the type of a table, if all its lines, whose types are `codes`, hold one kind of element. */
export function tableType(
  table: ProgramTypes,
  codes: (string | undefined)[],
  bytes: number,
): TypeId | undefined {
  const [code = "", ...others] = new Set(codes.map((each) => ARRAY.exec(each ?? "")?.[1]));
  const element = others.length === 0 && Object.hasOwn(ELEMENTS, code) ? ELEMENTS[code] : undefined;
  if (!element || bytes % element.size !== 0) return undefined;
  const { size, isPointer } = element;
  const of = table.add(
    isPointer
      ? { kind: "pointer", size, to: table.add({ kind: "void" }) }
      : { kind: "integer", name: `uint${8 * size}_t`, size, isSigned: false },
  );
  return table.add({ kind: "array", of, count: bytes / size });
}
