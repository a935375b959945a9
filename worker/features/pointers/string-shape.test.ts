import { expect, test } from "vitest";
import { readTable } from "../patching/text-table.ts";
import { shapesOf, withText } from "./string-shape.ts";

test("a header's count is found when the zero after the string is also the table's space", async () => {
  const table = await readTable(undefined, { A: 1, " ": 0 });
  const rom = Uint8Array.of(0x22, 0xc9, 3, 1, 2, 3, 0, 0xff);
  const old = { rom, table, start: 0, offset: 3, readEnd: 7 };
  const shape = shapesOf(old).at(-1);
  expect([...withText(old, shape, 7, table.encode("AB CD")).bytes]).toEqual([
    0x22, 0xc9, 5, 1, 2, 0, 3, 4, 0,
  ]);
});
