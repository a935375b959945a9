/** Compares what is found in a compiled game, with no log and no symbols, with what its compiler says is there. */

import { expect, test } from "vitest";
import { loadedSymbols, roms } from "../../worker/engine/storage/records.ts";
import { analyse } from "../../worker/features/analysis/analyse.ts";

import { platformById } from "../../worker/platforms/index.ts";
import { loadProgram } from "../source/program.ts";
import { casesOf } from "../support/tier.ts";
import { useWorkspace } from "../support/workspace.ts";
import { offsetsOf } from "./assembled.ts";

const tab = useWorkspace();

/** A dense switch, which each compiler but cc65 turns into a table, and functions that only pointers lead to. */
const SWITCHES = `
volatile unsigned char choice, a, b, c, d;
static void first(void) { a += 3; }
static void second(void) { b ^= 5; }
static void third(void) { c |= d; }
static void (*const handlers[])(void) = { first, second, third };
int main(void) {
  while (choice != 255) {
    switch (choice) {
    case 3:
      a = b + 1; break;
    case 4:
      b = c - 7; break;
    case 5:
      c = d ^ a; break;
    case 6:
      d = a & b; break;
    case 7:
      a = c | d; break;
    case 9:
      d = c + b; break;
    case 10:
      b = 77; break;
    case 11:
      handlers[d](); break;
    }
  }
  return 0;
}
`;

async function compare(id, options) {
  await loadProgram(tab, id, { starter: true, ...options });
  const [[{ files }], [{ bytes: rom }]] = await Promise.all([loadedSymbols.values(), roms.values()]);
  const platform = platformById(id);
  const program = await analyse({ rom, platform });
  const offsetOf = ({ address, romOffset }) => romOffset ?? program.offsetOf(address);
  const isIn = (offset, place) => offset >= offsetOf(place) && offset < offsetOf(place) + place.size;
  const routines = files.flatMap((file) => file.routines ?? []).filter((one) => offsetOf(one) !== undefined);
  const lines = files.flatMap((file) =>
    file.lines.filter(({ source }) => file.sources[source].name.endsWith(".c")),
  );
  const marks = files.flatMap((file) => file.marks ?? []).sort((a, b) => a.address - b.address);
  const data = [
    ...files.flatMap(({ labels }) => labels.filter(({ kind }) => kind === "block" || kind === "data")),
    ...marks.flatMap((mark, at) =>
      mark.kind === "data" ? { ...mark, size: marks[at + 1]?.address - mark.address } : [],
    ),
  ];
  const starts = [...new Set(lines.map(offsetOf))].filter(
    (offset) => routines.some((one) => isIn(offset, one)) && program.kindAt(offset) !== "data",
  );
  const reached = routines.filter((one) => program.kindAt(offsetOf(one)) === "found");
  const found = offsetsOf(program, "found");
  return {
    reached: reached.map(({ name }) => name),
    starts: starts.length,
    unreached: routines.filter((one) => !reached.includes(one)).map(({ name }) => name),
    missed: starts.filter(
      (offset) => program.kindAt(offset) !== "found" && reached.some((one) => isIn(offset, one)),
    ),
    wrong: [
      ...starts.filter((offset) => program.kindAt(offset) === "operand"),
      ...data.filter((place) => found.some((offset) => isIn(offset, place))),
    ],
  };
}

/** The starter's game does not use these. GCC may call the last four by itself, so its starters supply them. */
const UNUSED = ["hide_sprite", "memcmp", "memset", "memcpy", "memmove"];

test.each(casesOf([], ["nes", "gb", "sms", "gg", "genesis", "gba", "snes", "pce"]))(
  "all that the %s starter can reach is found, and nothing else",
  async (id) => {
    const { starts, unreached, missed, wrong } = await compare(id);
    expect(starts).toBeGreaterThan(150);
    expect({ missed, wrong, unreached: unreached.filter((name) => !UNUSED.includes(name)) }).toEqual({
      missed: [],
      wrong: [],
      unreached: [],
    });
  },
);

test.each(
  casesOf(
    [["nes", "-O"]],
    [
      ["gba", "-O2"],
      ["gba", "-Os"],
      ["gba", "-O0"],
      ["gba", "-O2 -marm"],
      ["genesis", "-O2"],
      ["genesis", "-O0"],
      ["gb", ""],
      ["sms", ""],
    ],
  ),
)("a switch and a table of functions are followed on the %s with %j", async (id, flags) => {
  const { reached, missed, wrong } = await compare(id, { flags, files: { "main.c": SWITCHES } });
  expect(reached).toEqual(expect.arrayContaining(["main", "first", "second", "third"]));
  expect({ missed, wrong }).toEqual({ missed: [], wrong: [] });
});
