import { basename, dirname, relative } from "pathe";
import type { Answer } from "../../base/calls/declare.ts";
import type { Files } from "../../base/calls/files.ts";
import { CallError, quote } from "../../base/errors.ts";
import { sha1Hex } from "../../base/hash.ts";
import { limits } from "../../base/limits.ts";
import { DEFAULT_SITE } from "../../base/protocol/verdict.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { prepareRom } from "../../engine/media/prepare-rom.ts";
import { games, type Run, roms } from "../../engine/storage/records.ts";
import type { KnownSymbol } from "../../engine/symbols/variables.ts";
import { createBps } from "../../formats/patches/create-bps.ts";
import { cartridgeOf, pathsBeside } from "../symbols/load-symbols.ts";
import { FORMAT, SCHEMA_FILE, type Written } from "./format.ts";
import { toScenario } from "./parse.ts";
import { printScenario } from "./print.ts";
import { beside, SUFFIX, stemOf, zipped } from "./scenario-file.ts";
import { type CaptureOptions, ScenarioWriter } from "./scenario-writer.ts";
import { lastKnownOf } from "./write-names.ts";

interface RomSource {
  rom: string;
  entry?: string | undefined;
  bytes: Uint8Array;
  isPlayed: boolean;
}

async function inspect(files: Files, run: Run, path: string, entry?: string): Promise<RomSource> {
  const file = await files.read(path);
  const { rom } = await prepareRom(file, { platform: run.platform, entry });
  return { rom: file.path, entry, bytes: rom.bytes, isPlayed: sha1Hex(rom.bytes) === run.sha1 };
}

/** Finds the file that the run's ROM came from, or else another that holds its game. */
async function findRom(files: Files, run: Run, paths: string[]): Promise<RomSource | undefined> {
  let rebuilt: RomSource | undefined;
  for (const path of paths.toReversed()) {
    const [, archive, entry] = /^(.*\.(?:zip|7z|gz))#(.*)$/i.exec(path) ?? [];
    const place = await inspect(files, run, archive ?? path, entry).catch(() => undefined);
    if (place?.isPlayed) return place;
    rebuilt ??= place;
  }
  return rebuilt;
}

/** Returns the paths of these symbols' files for `check` to read, or undefined if any of the files is gone. */
async function symbolPathsOf(
  { timeline, files }: MachineContext,
  linked: KnownSymbol[],
): Promise<string[] | undefined> {
  const paths = new Set<string>();
  for (const symbol of linked) {
    const file = timeline.symbols.files.find(({ labels }) => labels.some(({ name }) => name === symbol.name));
    if (!file?.origin) return undefined;
    paths.add(file.origin.path);
  }
  const found = await Promise.all(
    [...paths].map((path) => files.read(path, limits.symbolFileBytes).catch(() => undefined)),
  );
  return found.includes(undefined) ? undefined : [...paths];
}

export async function capture(
  context: MachineContext,
  args: CaptureOptions & { path?: string | undefined; rom?: string | undefined },
): Promise<Answer> {
  const { timeline, files } = context;
  const { run } = timeline;
  const { path } = args;
  const isLoose = path !== undefined && !/\.zip$/i.test(path);
  if (isLoose && !/\.json$/i.test(path))
    throw new CallError(
      `${quote(path)} must end in .playtest.json, or in .zip for one file that holds it all.`,
    );
  const stem = stemOf(path ?? "run.json");
  const writer = new ScenarioWriter(timeline, stem, args);
  const { description, ...body } = await writer.write();
  const { companions, notes } = writer;
  const header = { $schema: DEFAULT_SITE + SCHEMA_FILE, format: FORMAT, description };
  const fromFiles = writer.linked.filter((symbol) => !symbol.isRegister || symbol.offset !== undefined);
  let patches: string[] | undefined;
  const fileWith = (rom: string, entry?: string, symbols?: string[]): Written => ({
    ...header,
    rom,
    entry,
    patches,
    symbols: symbols?.length ? symbols : undefined,
    ...body,
    lastKnown: symbols ? undefined : lastKnownOf(run.sha1, fromFiles, writer.recorded),
  });
  // This throws early if the run is too long for a regression file.
  toScenario(fileWith("rom"));

  const game = await games.get(run.game);
  const given = args.rom === undefined ? undefined : await inspect(files, run, args.rom);
  const place = given ?? (isLoose ? await findRom(files, run, game?.paths ?? []) : undefined);
  files.protect(place?.rom);
  const revision = game?.revisions.find(({ sha1 }) => sha1 === run.sha1);
  if (place && !place.isPlayed && revision?.base === sha1Hex(place.bytes)) {
    patches = [`${stem}.bps`];
    companions.set(`${stem}.bps`, await createBps(place.bytes, timeline.emulator.rom));
    notes.push(
      `The ROM that was played is patched, so the patch goes with the file. Point "patches" at your own to test the next one.`,
    );
  } else if (place && !place.isPlayed) notes.push(`${quote(place.rom)} is not the ROM that was played.`);
  let rom = isLoose ? `${stem}.rom.${run.extension}` : basename(place?.rom ?? revision?.name ?? "game");
  if (path === undefined) notes.push('The zip holds no ROM. Give "rom" when you check it.');
  else if (!isLoose || !place) {
    const stored = place ? await files.read(place.rom) : await roms.get(run.sha1);
    companions.set(rom, stored?.bytes ?? timeline.emulator.rom);
    notes.push('A copy of the ROM goes with the file. Point its "rom" at your build to test the next one.');
  }

  const result = {
    frame: writer.target.frame,
    game: run.game,
    sha1: run.sha1,
    steps: body.steps.length,
    notes,
  };
  if (!isLoose) {
    const zip = zipped([[`${stem}.playtest.json`, printScenario(fileWith(rom))], ...companions]);
    return { ...result, rom, ...(await files.deliver(path, zip)) };
  }
  const written = await files.locate(path);
  if (place) rom = relative(dirname(written), place.rom);
  const foundAnyway = place
    ? pathsBeside(place.rom, cartridgeOf(timeline.emulator.platform, timeline.emulator.rom))
    : [];
  const symbols = (place && (await symbolPathsOf(context, fromFiles)))
    ?.filter((each) => !foundAnyway.includes(each))
    .map((each) => relative(dirname(written), each));
  await files.writeAll([
    { path, bytes: printScenario(fileWith(rom, place?.entry, symbols)) },
    ...[...companions].map(([name, bytes]) => ({ path: beside(written, name), bytes, isRom: name === rom })),
  ]);
  if (!SUFFIX.test(path)) notes.push("In a folder, romtab test finds only files that end in .playtest.json.");
  return { ...result, path: written, rom, files: [...companions.keys()] };
}
