/** The commands behind `npm run cores:check` and `npm run cores:tool`. */
import { parseArgs } from "node:util";
import { messageOf } from "../../../worker/base/errors.ts";
import { cores } from "../../../worker/cores/index.ts";
import type { CoreDescription } from "../../../worker/cores/libretro/description.ts";
import { makeAnchor } from "./anchors.ts";
import { checkValues } from "./check.ts";
import { readAnchors, readValues, writeAnchors, writeValues } from "./core-folder.ts";
import { unpackStockCore } from "./core-package.ts";
import { diffFrame, diffState, startGame } from "./heap-diff.ts";
import { Listing, nameOf, type Place } from "./listing.ts";

const USAGE = `npm run cores:check -- [core...] [--write]
npm run cores:tool -- list <core> <function index>
npm run cores:tool -- at <core> <offset>
npm run cores:tool -- uses <core> <number> [function index...]
npm run cores:tool -- state <core> <rom>
npm run cores:tool -- diff <core> <rom> [offset in the state]
npm run cores:tool -- anchor <core> <name> [offset...]

Each takes --variant <name> or --folder <package folder> for another build. docs/cores.md explains them.
The cores are ${cores.map(({ name }) => name).join(", ")}.`;
/** A smaller number is used all over a binary, for unrelated things. */
const LEAST_DISTINCTIVE = 0x10000;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { variant: { type: "string" }, folder: { type: "string" }, write: { type: "boolean" } },
});

function coreNamed(name: string | undefined): CoreDescription {
  const core = cores.find((known) => known.name === name);
  if (!core) throw new Error(USAGE);
  return core;
}

async function check(core: CoreDescription): Promise<void> {
  const values = readValues(core);
  const listing = new Listing((await unpackStockCore(core.name, options)).wasm);
  const { found, anchors, changes, faults } = checkValues(listing, values, readAnchors(core));
  for (const line of [...changes, ...faults]) console.log(`  ${line}`);
  const moved = Object.keys(found).filter((name) => found[name] !== values[name]);
  const counts = `${Object.keys(found).length} of ${Object.keys(values).length} values found, ${moved.length} of them moved`;
  console.log(`${core.name}: ${counts}, ${faults.length} faults`);
  if (options.write) {
    writeValues(core, found);
    writeAnchors(core, anchors);
  }
  if (faults.length > 0 || (changes.length > 0 && !options.write)) process.exitCode = 1;
}

function placeAt(listing: Listing, offset: number): Place {
  const place = listing.placeAtOffset(offset);
  if (!place) throw new Error(`No instruction starts at offset ${offset}.`);
  return place;
}

function anchor(core: CoreDescription, listing: Listing, name: string, offsets: number[]): string[] {
  const value = readValues(core)[name];
  if (value === undefined) throw new Error(`Add ${name} to the core's layout.json or code.json first.`);
  if (offsets.length === 0 && value < LEAST_DISTINCTIVE && !/^(sites|functions|slots)\./.test(name))
    throw new Error(
      `${value} is too common a number to search for. Give the offsets of instructions that use ${name}.`,
    );
  const uses = offsets.length > 0 ? offsets.map((offset) => placeAt(listing, offset)) : undefined;
  const made = makeAnchor(listing, name, value, uses);
  writeAnchors(core, { ...readAnchors(core), [name]: made });
  return [JSON.stringify(made, undefined, 2)];
}

const textOf = (place: Place) => `${nameOf(place)} ${place.brTable ?? place.operand ?? ""}`.trim();
const lineOf = (place: Place) => `${place.start}  ${textOf(place)}`;

function around(listing: Listing, { body, position }: Place, reach: number): Place[] {
  return listing.placesOf(body).filter((other) => Math.abs(other.position - position) <= reach);
}

async function inspect(
  command: string | undefined,
  core: CoreDescription,
  subject: string,
  numbers: number[],
): Promise<string[]> {
  const stock = await unpackStockCore(core.name, options);
  if (command === "state" || command === "diff") {
    const game = await startGame(core, stock, subject);
    if (command === "diff") return numbers[0] === undefined ? diffFrame(game) : diffState(game, numbers[0]);
    process.stdout.write(game.serialize());
    return [];
  }
  const listing = new Listing(stock.wasm);
  if (command === "anchor") return anchor(core, listing, subject, numbers);
  if (command === "list") {
    const body = listing.functions.find(({ index }) => index === Number(subject));
    if (!body) throw new Error(`The binary has no function ${subject} of its own.`);
    return listing.placesOf(body).map(lineOf);
  }
  if (command === "at") {
    const place = placeAt(listing, Number(subject));
    return [`function ${place.body.index}`, ...around(listing, place, 20).map(lineOf)];
  }
  if (command !== "uses") throw new Error(USAGE);
  return listing
    .usesOf(Number(subject))
    .filter(({ body }) => numbers.length === 0 || numbers.includes(body.index))
    .map(
      (use) => `${use.start}  function ${use.body.index}: ${around(listing, use, 3).map(textOf).join(", ")}`,
    );
}

try {
  const [command, ...names] = positionals;
  const [name, subject, ...numbers] = names;
  if (command === "check")
    for (const core of names.length > 0 ? names.map(coreNamed) : cores) await check(core);
  else if (subject === undefined) throw new Error(USAGE);
  else
    for (const line of await inspect(command, coreNamed(name), subject, numbers.map(Number)))
      console.log(line);
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
