/** Works out the free space in a ROM that a Makefile made, as far as the linker's files tell. */
import { readFileSync, statSync } from "node:fs";
import type { FreeSpace } from "../../../../worker/base/protocol/build.ts";
import { stockConfig } from "../compile/cc65.ts";
import { laterCpuWarnings } from "../diagnostics/m68000.ts";
import { readDiagnostics } from "../diagnostics/read.ts";
import type { Job } from "../job/job.ts";
import { mentions } from "../project/made-rom.ts";
import { endingOf, isFile, readText } from "../project/tree.ts";
import { elfFreeSpace } from "../space/elf.ts";
import { ld65FreeSpace, readSegments, type Segments } from "../space/ld65.ts";
import { linkErrors, readLink, sdldFreeSpace } from "../space/sdld.ts";
import { rgblinkFreeSpace, wlalinkFreeSpace } from "../space/summaries.ts";
import { RECIPES } from "../toolchains/recipes.ts";

export interface MakeOutput {
  rom: string;
  platform?: string;
  /** What the linker wrote with the ROM. */
  companions: string[];
  files: string[];
  plan(): Promise<string>;
}

const LINKS = /^.*\b(?:ld|cl)65\b.*$/gm;

/** The command that links says which configuration it uses, and may set its symbols. */
async function configuredFreeSpace(
  job: Job,
  { rom, files, plan }: MakeOutput,
  segments: Segments,
): Promise<FreeSpace[]> {
  const linksIn = (text: string) =>
    (text.replace(/\\\r?\n/g, " ").match(LINKS) ?? []).filter((line) => !/\s-[cS]\s/.test(line));
  const echoed = linksIn(job.log).filter((line) => mentions(line, rom));
  const links = echoed.length > 0 ? echoed : linksIn(await plan());
  const command =
    links.findLast((line) => mentions(line, rom)) ?? (links.length === 1 ? links[0] : undefined);
  if (command === undefined) return [];
  const defined = Object.fromEntries(
    [...command.matchAll(/(?:-D|--define)[\s,]*['"]?(\w+)=\\?([\w$]+)/g)].map(([, name, value]) => [
      name,
      value,
    ]),
  );
  const [, start] = /\s(?:-S|--start-addr)\s*['"]?\\?([\w$]+)/.exec(command) ?? [];
  if (start) defined["%S"] = start;
  const [, quoted, bare] = /[\s,](?:-C|--config)[\s,]*(?:["']([^"']+)|(\S+))/.exec(command) ?? [];
  const [, target] = /\s(?:-t|--target)\s*([\w-]+)/.exec(command) ?? [];
  const name = quoted ?? bare ?? `${target}.cfg`;
  const own = (quoted ?? bare) ? files.filter((path) => mentions(name, path)) : [];
  const configs = own.length > 0 ? own : [await stockConfig(job, name).catch(() => "")].filter(isFile);
  const answers = configs
    .map((path) => ld65FreeSpace(readText(path), segments, defined))
    .filter((spaces) => spaces.length > 0);
  return new Set(answers.map((spaces) => JSON.stringify(spaces))).size === 1 ? (answers[0] ?? []) : [];
}

/** Also adds to the job's diagnostics the faults that the linkers do not report. */
export async function freeSpaceAfterMake(job: Job, made: MakeOutput): Promise<FreeSpace[]> {
  const companion = (ending: string) => made.companions.find((path) => endingOf(path) === ending);
  const textOf = (ending: string) => {
    const path = companion(ending);
    return path ? readText(path) : "";
  };
  const recipe = RECIPES[made.platform ?? ""];
  const [map, elfPath] = [textOf("map"), companion("elf")];
  const elf = elfPath === undefined ? undefined : readFileSync(elfPath);
  if (made.platform === "genesis") job.diagnostics.push(...laterCpuWarnings(elf, map));
  if (elf && recipe?.kind === "gcc") return elfFreeSpace(elf, map, recipe.regions);
  if (recipe?.kind === "sdcc" && /ASxxxx Linker/.test(map)) {
    const link = readLink(map, textOf("ihx"));
    // The map repeats the linker's complaints, which a ROM that is up to date would not print again.
    const printed = readDiagnostics(job.log).map(({ message }) => message);
    const complaints = readDiagnostics(map).filter(({ message }) => !printed.includes(message));
    job.diagnostics.push(
      ...complaints,
      ...linkErrors(link, recipe.romEnd).map((message) => ({ severity: "error" as const, message })),
    );
    return sdldFreeSpace(link, statSync(made.rom).size, recipe.romEnd);
  }
  const fromMap = readSegments(map);
  const segments = fromMap.size > 0 ? fromMap : readSegments(textOf("dbg"));
  return segments.size > 0
    ? configuredFreeSpace(job, made, segments)
    : [...rgblinkFreeSpace(map), ...wlalinkFreeSpace(job.log)];
}
