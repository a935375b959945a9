/** A type is taken from the source only where nothing unknown could have changed it. */
import { expect, test } from "vitest";
import { spellType } from "../../worker/base/expressions/type-names.ts";
import { slowTest } from "../support/tier.ts";
import { readBuild } from "./cc65.ts";
import { buildProgram } from "./program.ts";

const MAIN = `#include <stdio.h>
#include "kinds.h"
#ifdef SIGNED
typedef signed char amount;
#else
typedef unsigned char amount;
#endif
#ifndef SLOTS
#define SLOTS 2
#endif
struct options {
#ifdef LOUD
    char volume;
#endif
    char speed;
};
#if defined(__CC65__)
signed char sure;
#else
unsigned char sure;
#endif
amount doubtful;
int slots[SLOTS];
struct options *options;
FILE *stream;
Pair pair;
#ifdef SIGNED
signed
#endif
char halfway;
int after;

void main(void)
{
    int first = 1;
#ifdef LOUD
    long loud = 2;
#endif
    {
        fpos_t position = 0;
        int behind = 3;
        after = first + behind + position;
    }
}
`;
const KINDS = "#ifndef KINDS_H\n#define KINDS_H\ntypedef struct { char left, right; } Pair;\n#endif\n";

async function read(changes = {}) {
  const built = await buildProgram("nes", {
    flags: "-DSIGNED -DLOUD -DSLOTS=5",
    files: { "main.c": MAIN, "kinds.h": KINDS },
  });
  const changed = Object.entries(changes).map(([name, text]) => [name, text && Buffer.from(text)]);
  const { file, notes } = await readBuild("nes", {
    files: { ...built.files, ...Object.fromEntries(changed) },
  });
  const spell = (id) => (id === undefined ? undefined : spellType({ table: file.types, id }));
  const typeOf = (name) => spell(file.labels.find((label) => label.name === `_${name}`).cType);
  return { file, notes, spell, typeOf, main: file.routines.find(({ name }) => name === "main") };
}

test("a macro from the command line hides only what depends on it", async () => {
  const { file, notes, spell, typeOf, main } = await read();
  expect(notes).toEqual([]);
  expect(["sure", "doubtful", "slots", "stream", "pair", "halfway", "after"].map(typeOf)).toEqual([
    "signed char",
    undefined,
    "int[5]",
    "FILE *",
    "Pair",
    undefined,
    "int",
  ]);
  const options = file.types[file.labels.find(({ name }) => name === "_options").cType];
  expect(file.types[options.to].kind).toBe("opaque");
  // The branch that declares `loud` has code, so it was compiled.
  expect(main.body.variables.map(({ name, type }) => `${spell(type)} ${name}`)).toEqual([
    "int first",
    "long loud",
  ]);
  expect(main.body.blocks[0].variables.map(({ name, place }) => [name, place.kind])).toEqual([
    ["position", "unknown"],
    ["behind", "unknown"],
  ]);
});

test("a header that is missing or has changed gives no types", async () => {
  const missing = await read({ "kinds.h": undefined });
  expect([missing.typeOf("pair"), missing.typeOf("after"), missing.notes]).toEqual([undefined, "int", []]);
  const longer = await read({ "kinds.h": KINDS.replace("left", "up, left") });
  expect([longer.typeOf("pair"), ...longer.notes]).toEqual([
    undefined,
    expect.stringContaining('"kinds.h" has changed'),
  ]);
  const sameLength = await read({ "kinds.h": KINDS.replace("char", "long") });
  expect([sameLength.typeOf("after"), ...sameLength.notes]).toEqual([
    undefined,
    expect.stringContaining('"pair" has another size'),
  ]);
});

test("a checkout with other line endings gives the same result", async () => {
  const crlf = (text) => text.replaceAll("\n", "\r\n");
  expect((await read({ "main.c": crlf(MAIN), "kinds.h": crlf(KINDS) })).file).toEqual((await read()).file);
});

slowTest("each of the starter's variables has a type, those of its headers too", async () => {
  const { file, notes } = await readBuild("nes", await buildProgram("nes", { starter: true }));
  const fromC = file.labels.filter(({ name, kind }) => /^_(?!crt0)[a-z]\w*$/.test(name) && kind !== "code");
  const variablesIn = ({ variables, blocks }) => [...variables, ...blocks.flatMap(variablesIn)];
  const locals = file.routines.flatMap(({ body }) => variablesIn(body));
  const untyped = [
    ...fromC.filter(({ cType }) => cType === undefined),
    ...locals.filter(({ type, place }) => file.types[type].kind === "opaque" || place.kind === "unknown"),
  ];
  expect([...notes, ...untyped.map(({ name }) => name)]).toEqual([]);
  const { cType } = fromC.find(({ name }) => name === "_level");
  expect(spellType({ table: file.types, id: cType })).toMatch(/^char\[\d+\]\[\d+\]$/);
});
