import type { HeaderField } from "../contract/rom-layout.ts";

type Shape = Pick<HeaderField, "length" | "isText" | "isBytes">;

export const text = (length: number): Shape => ({ length, isText: true });
export const bytes = (length: number): Shape => ({ length, isBytes: true });

/** Lays out fields that follow each other. A plain length stands for a number in the CPU's byte order. */
export function fieldsFrom(start: number, shapes: Record<string, Shape | number>): HeaderField[] {
  let offset = start;
  return Object.entries(shapes).map(([name, given]) => {
    const field = { name, offset, ...(typeof given === "number" ? { length: given } : given) };
    offset += field.length;
    return field;
  });
}
