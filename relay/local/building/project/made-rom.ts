/** Finds which ROM a Makefile makes: the one that it has just written, or else the one that it would write. */
import { basename, resolve } from "node:path";
import { holds } from "../../../../worker/base/bytes.ts";
import { CallError } from "../../../../worker/base/errors.ts";
import { endingOf, isFile, shownPath, startOf } from "./tree.ts";

const MAX_LISTED = 12;

const ENDINGS: Record<string, string[]> = {
  nes: ["nes"],
  gb: ["gb", "gbc"],
  gbc: ["gbc", "gb"],
  gba: ["gba", "agb"],
  snes: ["sfc", "smc"],
  genesis: ["gen", "smd"],
  sms: ["sms"],
  gg: ["gg"],
  pce: ["pce"],
  atari2600: ["a26"],
  atari7800: ["a78"],
  lynx: ["lnx", "lyx"],
  c64: ["d64", "t64"],
};

/** These extensions are also used for text, objects and certificates, so the file's content must confirm them. */
const SIGNATURES = [
  { platform: "genesis", endings: ["md", "bin", "rom"], at: 0x100, text: "SEGA" },
  { platform: "lynx", endings: ["o"], at: 6, text: "BS93" },
  { platform: "c64", endings: ["crt"], at: 0, text: "C64 CARTRIDGE" },
];

/** Parts of ROMs and game data have these extensions too, so they count only if nothing likelier is made. */
const DOUBTFUL = [["prg"], ["bin", "rom"]];

const ALL_ENDINGS = new Set(
  [Object.values(ENDINGS), DOUBTFUL, SIGNATURES.map(({ endings }) => endings)].flat(2),
);

export const couldBeRom = (path: string) => ALL_ENDINGS.has(endingOf(path));

export function platformOfRom(path: string): string | undefined {
  const ending = endingOf(path);
  return (
    Object.keys(ENDINGS).find((id) => ENDINGS[id]?.includes(ending)) ??
    SIGNATURES.find(
      ({ endings, at, text }) => endings.includes(ending) && holds(startOf(path, at + text.length), at, text),
    )?.platform
  );
}

/** Gives a test for each kind of ROM file, the likeliest kind first. */
function ranks(platform?: string): ((path: string) => boolean)[] {
  const isFor = (id: string) => (path: string) =>
    ENDINGS[id]?.includes(endingOf(path)) || platformOfRom(path) === id;
  return [
    ...(platform === undefined ? [] : [isFor(platform)]),
    (path) => platformOfRom(path) !== undefined,
    ...DOUBTFUL.map((endings) => (path: string) => endings.includes(endingOf(path))),
  ];
}

/** Whether `text` has the file's name as a whole word. */
export function mentions(text: string, path: string): boolean {
  const name = basename(path).replace(
    /[^\p{L}\p{N}]/gu,
    (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`,
  );
  return new RegExp(`(?:^|[\\s/\\\\"'=,]|\\s-[oC])${name}(?![\\w.-])`, "mu").test(text);
}

export interface RomSearch {
  folder: string;
  platform?: string;
  files: string[];
  written: Set<string>;
  /** What make says that it would do if nothing were up to date. */
  plan(): Promise<string>;
}

/** Reads the targets from `make --debug=b`. Version 3.81, which macOS has, opens its quotes with a backtick. */
function targetsOf(plan: string, folder: string): string[] {
  const folders = [folder];
  const targets: string[] = [];
  for (const [, step, name = ""] of plan.matchAll(
    /(Entering directory|Leaving directory|Must remake target) [`'](.*)'/g,
  )) {
    if (step === "Entering directory") folders.push(name);
    else if (step === "Leaving directory") folders.pop();
    else targets.push(resolve(folders.at(-1) ?? folder, name));
  }
  return [...new Set(targets)].filter((path) => couldBeRom(path) && isFile(path));
}

async function candidates({ folder, platform, files, written, plan }: RomSearch): Promise<string[]> {
  const roms = files.filter((path) => couldBeRom(path) && isFile(path));
  for (const fits of ranks(platform)) {
    const fresh = roms.filter((path) => written.has(path) && fits(path));
    if (fresh.length > 0) return fresh;
    const planned = targetsOf(await plan(), folder).filter(fits);
    if (planned.length > 0) return planned;
  }
  // A rule can write a ROM that is not its target. Looking only at outputs skips input ROMs, such as a hack's base.
  const outputs = [
    ...(await plan()).matchAll(/^.*\b(?:objcopy|makebin)\b.*$|(?:\s-o|>)\s*(?:"[^"]+"|\S+)/gm),
  ].join("\n");
  return roms.filter((path) => platformOfRom(path) !== undefined && mentions(outputs, path));
}

export async function findRom(search: RomSearch): Promise<string> {
  const { folder, files } = search;
  const list = (paths: string[]) =>
    paths
      .slice(0, MAX_LISTED)
      .map((path) => JSON.stringify(shownPath(folder, path)))
      .join(", ") + (paths.length > MAX_LISTED ? ` and ${paths.length - MAX_LISTED} more` : "");
  const found = await candidates(search);
  if (found.length > 1)
    throw new CallError(`The Makefile makes ${found.length} ROMs: ${list(found)}. Pick one with "output".`);
  if (found[0]) return found[0];
  const others = files.filter((path) => isFile(path) && platformOfRom(path) !== undefined);
  const there = others.length > 0 ? ` The folder has ${list(others)}, which make did not write.` : "";
  throw new CallError(
    `make succeeded, but made no file that looks like a ROM.${there} Give the ROM's path as "output", or the "target" that makes it.`,
  );
}
