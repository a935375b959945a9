/** Builds the C program in `program/` with a starter's Makefile, start-up code and linker script. */
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { scaffold } from "../../relay/local/building/scaffold.ts";
import { BUILDING, project } from "../support/projects.ts";

const HERE = fileURLToPath(new URL(".", import.meta.url));
const builds = new Map();

function textsIn(folder) {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name), "utf8")]));
}

const SOURCES = textsIn(join(HERE, "program"));

/** Finds the line whose comment is `@marker`. `at` is its "main.c:61". */
export function lineOf(marker, sources = SOURCES) {
  for (const [file, text] of Object.entries(sources)) {
    const line = text.split("\n").findIndex((each) => each.includes(`/* @${marker} */`)) + 1;
    if (line > 0) return { file, line, at: `${file}:${line}` };
  }
  throw new Error(`No line is marked @${marker}.`);
}

function edit(game, name, from, to) {
  const text = readFileSync(game.at(name), "utf8");
  if (!text.includes(from)) throw new Error(`The starter's ${name} no longer has ${from}.`);
  game.write({ [name]: text.replace(from, () => to) });
}

async function build(platform, { flags, files = {}, starter = false }) {
  const game = project({});
  await scaffold(platform, game.folder, BUILDING);
  if (!starter) {
    const { "edits.json": edits = "{}", ...banked } = textsIn(join(HERE, "banks", platform));
    for (const name of ["console.c", "debug.c"]) rmSync(game.at(name));
    game.write({ ...SOURCES, ...banked });
    for (const [name, changes] of Object.entries(JSON.parse(edits)))
      for (const [from, to] of changes) edit(game, name, from, to);
  }
  if (flags !== undefined) {
    const makefile = readFileSync(game.at("Makefile"), "utf8");
    const withFlags = (line) => `${line.replace(/ -O\w+/, "")} ${flags}`;
    game.write({ Makefile: makefile.replace(/^CFLAGS .*/m, withFlags) });
  }
  game.write(files);
  const report = await game.build();
  if (!report.ok) throw new Error(JSON.stringify([report.diagnostics, report.log], undefined, 2));
  const entries = readdirSync(game.folder, { recursive: true, withFileTypes: true });
  const paths = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  return {
    folder: game.folder,
    rom: report.rom,
    symbols: report.symbols,
    files: Object.fromEntries(
      paths.map((path) => [relative(game.folder, path), new Uint8Array(readFileSync(path))]),
    ),
  };
}

/**
 * Builds once a process. `flags` replace the compiler's optimisation flag, `files` add or replace files, and `starter`
 * builds the starter's own game. The result's `folder` is soon removed, but its `files` hold all that was there.
 */
export function buildProgram(platform, options = {}) {
  const key = JSON.stringify([platform, options]);
  if (!builds.has(key)) builds.set(key, build(platform, options));
  return builds.get(key);
}

/** Loads the program with its symbols and sources in a session of `tab`, and leaves it at frame 0. */
export async function loadProgram(tab, platform, options = {}, session = "agent") {
  const built = await buildProgram(platform, options);
  for (const [name, bytes] of Object.entries(built.files)) tab.disk.set(join(built.folder, name), bytes);
  const call = tab.session(session);
  return { ...built, call, loaded: await call("loadMedia", { path: built.rom }) };
}
