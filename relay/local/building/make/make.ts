/** Builds a project with its own Makefile. */
import { basename, dirname, join } from "node:path";
import { CallError, quote } from "../../../../worker/base/errors.ts";
import type { BuildRequest } from "../../../../worker/base/protocol/build.ts";
import { SYMBOL_EXTENSIONS } from "../../../../worker/formats/symbols/file-names.ts";
import { resolvePath } from "../../files/paths.ts";
import { BuildFailure, type Job, type Product } from "../job/job.ts";
import { couldBeRom, findRom, platformOfRom } from "../project/made-rom.ts";
import { endingOf, filesUnder, isFile, modifiedAt, shownPath, stemOf } from "../project/tree.ts";
import { findProgram } from "../toolchains/installed.ts";
import { make } from "../toolchains/toolchains.ts";
import { isSdccObjectListing, richestFirst, symbolsByContent } from "./made-symbols.ts";
import { freeSpaceAfterMake } from "./space.ts";

const LINKER_ENDINGS = [...SYMBOL_EXTENSIONS, "map", "ihx"];
/** Files of one link are written within this time of each other. */
const ONE_LINK_MS = 10_000;
const SDLD_ERROR = /^(\?ASlink-(Error|Warning-Undefined)|Multiple definition of)/m;
const FREE_SPACE_UNKNOWN =
  "The room left is not known. It is read from a map of ld65, SDCC or rgblink, an ELF file, or wlalink -v.";

const isProduct = (path: string) => couldBeRom(path) || LINKER_ENDINGS.includes(endingOf(path));

/**
 * Finds the linker's files for a ROM. Of each kind it takes the one named after the ROM, or else the only one that was
 * written with it.
 */
function companionsOf(rom: string, files: string[], isOfThisLink: (path: string) => boolean): string[] {
  const stems = [stemOf(rom), basename(rom)];
  const otherRoms = files.filter((path) => path !== rom && endingOf(path) === endingOf(rom)).map(stemOf);
  return LINKER_ENDINGS.flatMap((ending) => {
    const isUsable = (path: string) => isFile(path) && !(ending === "sym" && isSdccObjectListing(path));
    const ofKind = files.filter((path) => path !== rom && endingOf(path) === ending && isUsable(path));
    const beside = stems.map((stem) => join(dirname(rom), `${stem}.${ending}`)).filter(isUsable);
    const current = ofKind.filter(isOfThisLink);
    const choices = [
      beside.filter(isOfThisLink).slice(0, 1),
      current.filter((path) => stems.includes(stemOf(path))),
      beside.slice(0, 1),
      current.filter((path) => !otherRoms.includes(stemOf(path))),
    ];
    return choices.find((paths) => paths.length === 1) ?? [];
  });
}

export async function buildWithMake(job: Job, makefile: string, request: BuildRequest): Promise<Product> {
  const { folder } = job;
  const { target, output, platform } = request;
  if (target !== undefined && /^$|[=\0]/.test(target))
    throw new CallError(`${quote(target)} is not the name of a target. Set variables in the Makefile.`);
  const command = (...flags: string[]) => [
    findProgram(make, "make"),
    `--file=${makefile}`,
    ...flags,
    ...(target === undefined ? [] : ["--", target]),
  ];
  const before = new Map(
    (await filesUnder(folder)).filter(isProduct).map((path) => [path, modifiedAt(path)]),
  );
  const named = output === undefined ? undefined : resolvePath(output, folder);
  if (named !== undefined) before.set(named, modifiedAt(named));
  const startedAt = Date.now();
  await job.runOrFail(command());

  const files = await filesUnder(folder);
  const written = new Set(files.filter((path) => isProduct(path) && modifiedAt(path) !== before.get(path)));
  let planned: Promise<string> | undefined;
  const plan = () =>
    (planned ??= job.ask(
      command("--dry-run", "--always-make", `--old-file=${makefile}`, "--debug=b", "--print-directory"),
    ));
  const rom = named ?? (await findRom({ folder, platform, files, written, plan }));
  const romTime = modifiedAt(rom);
  if (romTime === undefined)
    throw new CallError(
      `make succeeded, but there is no file ${rom}. "output" is taken from the Makefile's folder.`,
      404,
    );

  const isOfThisLink = (path: string) =>
    written.has(path) || (!written.has(rom) && Math.abs((modifiedAt(path) ?? 0) - romTime) < ONE_LINK_MS);
  const companions = companionsOf(rom, files, isOfThisLink);
  const byName = companions.filter((path) => SYMBOL_EXTENSIONS.includes(endingOf(path)));
  const isOnlyRom = !files.some((path) => path !== rom && endingOf(path) === endingOf(rom));
  const byContent = await symbolsByContent({
    rom,
    candidates: files.filter(
      (path) =>
        path !== rom &&
        !SYMBOL_EXTENSIONS.includes(endingOf(path)) &&
        Math.abs((modifiedAt(path) ?? 0) - romTime) < ONE_LINK_MS,
    ),
    isOnlyRom,
    isNew: (path) => (modifiedAt(path) ?? 0) >= startedAt,
    plan,
  });
  // Symbol files from this link come first, so that their names win over any that may be out of date.
  const current = [...byName.filter(isOfThisLink), ...byContent];
  const symbols = [
    ...(byContent.length > 0 ? richestFirst(current) : current),
    ...byName.filter((path) => !isOfThisLink(path)),
  ];
  for (const path of byName.filter((symbol) => !isOfThisLink(symbol)))
    job.notes.push(
      `${quote(shownPath(folder, path))} was not written with this ROM, so its addresses may be out of date.`,
    );
  const room = await freeSpaceAfterMake(job, {
    rom,
    platform: platformOfRom(rom) ?? platform,
    companions: companions.filter(isOfThisLink),
    files,
    plan,
  });
  // SDCC's linker can exit with 0 after these errors. Any other error is one that the Makefile chose to ignore.
  if (job.diagnostics.some(({ severity }) => severity === "error") || SDLD_ERROR.test(job.log))
    throw new BuildFailure();
  if (room.length === 0) job.notes.push(FREE_SPACE_UNKNOWN);
  // A ROM that the Makefile puts outside its folder was not seen before the build.
  const isRomNew = before.has(rom) ? romTime !== before.get(rom) : written.has(rom) || romTime >= startedAt;
  return { rom, isRomNew, symbols, room };
}
