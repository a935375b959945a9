import * as z from "zod";
import { address, integer } from "../base/calls/fields.ts";
import type { Files } from "../base/calls/files.ts";
import { limits } from "../base/limits.ts";
import { TextTable } from "../features/patching/text-table.ts";

/** The tool's description explains these, which is shorter than a line for each. */
export const romFields = {
  path: z.string().min(1).optional(),
  text: z.string().min(1).max(4096).optional(),
  format: z.string().optional(),
  table: z
    .union(
      [z.string().min(1), z.record(z.string(), integer(0, 255))],
      'Give the path of a .tbl file, or characters and their bytes, such as {"A": 10, " ": 255}',
    )
    .optional(),
};

export const romPlace = {
  offset: integer(0, limits.romBytes).optional(),
  address: address.optional(),
  bank: integer(0, 2 ** 16).optional(),
  length: integer(1, limits.romBytes).optional(),
};

export async function readTable(
  files: Files,
  table: string | Record<string, number> | undefined,
): Promise<TextTable> {
  if (table === undefined) return TextTable.ASCII;
  if (typeof table !== "string") return TextTable.of(table);
  const { bytes, name } = await files.read(table, limits.tableFileBytes);
  return TextTable.parse(bytes, name);
}
