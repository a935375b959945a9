import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Files } from "../../worker/base/calls/files.ts";
import { CallError } from "../../worker/base/errors.ts";
import type { PackSite } from "../../worker/base/protocol/playtest-build.ts";
import { isAmong } from "../local/files/loaded-roms.ts";
import { localFiles } from "../local/files/local-files.ts";
import { isInside, resolvePath } from "../local/files/paths.ts";
import { ownCommand } from "../local/subprocess/own-command.ts";
import { commandGate } from "./command-gate.ts";
import type { Options } from "./options.ts";

/** Marks a folder as an earlier pack, and lists what was put there. */
const RECEIPT = "romtab-pack.json";

/** The paths of the pack that is in `out`. A folder that holds anything else is refused. */
async function earlierPack(out: string, overwrite = false): Promise<string[]> {
  const present = await readdir(out).catch((): string[] => []);
  if (present.includes(RECEIPT)) {
    const names: string[] = JSON.parse(await readFile(join(out, RECEIPT), "utf8"));
    return names.map((name) => join(out, name)).filter((path) => isInside(out, path));
  }
  if (overwrite || present.every((name) => name.startsWith("."))) return [];
  throw new CallError(`${out} has other files in it. Give an empty folder with --out, or --overwrite.`);
}

export async function run(options: Options): Promise<void> {
  const { operands, flags, dist } = options;
  const [rom, ...others] = operands;
  if (rom === undefined || others.length > 0)
    throw new CallError(`Give one ROM: ${ownCommand(dist, "pack", "game.gb")}`);
  // The packer is built as a separate bundle, so that the relay itself holds no emulator logic.
  const packer: { packSite: PackSite } = await import(
    /* @vite-ignore */ new URL("relay/playtest-site.js", dist).href
  );
  const out = resolvePath(flags.out ?? "playtest");
  const file = await new Files(localFiles(undefined)).read(rom);
  const { title, platform, core, licence, commercialUse, files } = await packer.packSite(file, {
    page: fileURLToPath(new URL("web", dist)),
    title: flags.title,
    platform: flags.platform,
  });
  files.set(RECEIPT, JSON.stringify([...files.keys()]));
  const outputs = [...files].map(([name, content]) => ({
    path: join(out, name),
    bytes: Buffer.from(content),
  }));
  const earlier = await earlierPack(out, flags.overwrite);
  const gate = commandGate(options, (present) => isAmong(present, [file.path]));
  await gate.write(outputs);
  for (const path of earlier) if (!outputs.some((output) => output.path === path)) await gate.remove(path);
  console.log(`Packed ${title} (${platform}) into ${out}. Put that folder on any HTTPS host.`);
  console.log(
    `It holds the ROM, and ${core} under its licence (${licence})${commercialUse ? "" : ", which forbids commercial use"}.`,
  );
}
