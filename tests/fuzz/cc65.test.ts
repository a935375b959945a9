/** A ca65 debug file and the C source that it names are read together, and either may be damaged. */
import fc from "fast-check";
import { expect, test } from "vitest";
import { CC65_FILES, readBuild } from "../source/cc65.ts";
import { buildProgram } from "../source/program.ts";
import { damagedText, fuzz } from "./damage.ts";

const build = () => buildProgram("nes", { flags: undefined, files: CC65_FILES });

function numbersIn(value) {
  if (typeof value === "number") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(numbersIn) : [];
}

async function check(files) {
  const { file } = await readBuild("nes", { files });
  const stored = [file.routines, file.types, file.cc65, file.lines];
  expect(numbersIn(stored).filter((number) => !Number.isSafeInteger(number))).toEqual([]);
}

test("a ca65 debug file of compiled code", async () => {
  const { files } = await build();
  const lines = Buffer.from(files["build/game.dbg"]).toString().split("\n");
  // The rare kinds of record would otherwise seldom be the ones that are damaged.
  const damaged = ["csym", "scope", "seg", "sym", "span", "line", "type"].map((kind) => {
    const [own, others] = [true, false].map((wanted) =>
      lines.filter((line) => line.startsWith(`${kind}\t`) === wanted).join("\n"),
    );
    return damagedText(own).map((bytes) => Buffer.concat([Buffer.from(`${others}\n`), bytes]));
  });
  const cutOff = fc.nat(40).map((length) => files["build/game.dbg"].subarray(0, length));
  await fuzz(fc.oneof(cutOff, ...damaged), (bytes) => check({ ...files, "build/game.dbg": bytes }), 0.2);
});

test("the C source that it names", async () => {
  const { files } = await build();
  const dbg = Buffer.from(files["build/game.dbg"]).toString();
  const source = `${CC65_FILES["main.c"]}#ifndef SIZE\n#define SIZE 2\n#elif A > 1\n#include "program.h"\n#endif\n`;
  // A source is read only if it has the size that the debug file gives, and an empty debug file is refused.
  const withSource = (bytes) => ({
    ...files,
    "main.c": bytes,
    "build/game.dbg": Buffer.from(
      bytes.length % 8 === 0 ? "" : dbg.replace(/(?<="main.c",size=)\d+/, bytes.length),
    ),
  });
  await fuzz(damagedText(source), (bytes) => check(withSource(bytes)), 0.2);
});
