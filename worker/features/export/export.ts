/** Writes the working copy as a project that an outside assembler builds into the same bytes. */

import { concatBytes } from "@noble/hashes/utils.js";
import { equalBytes } from "../../base/bytes.ts";
import type { Files } from "../../base/calls/files.ts";
import { sha1Hex } from "../../base/hash.ts";
import { extensionOf } from "../../base/named-file.ts";
import { shellCommand } from "../../base/shell.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { withFixedChecksums } from "../../engine/media/checksums.ts";
import { games } from "../../engine/storage/records.ts";
import { writeZip } from "../../formats/archives/zip-stream.ts";
import { programOf } from "../analysis/program-of.ts";
import { WorkingCopy } from "../patching/working-copy.ts";
import { DIALECTS } from "./dialects/index.ts";
import { GHIDRA_FILE, ghidraFiles } from "./ghidra.ts";
import { readGame } from "./read-game.ts";
import { readmeOf } from "./readme.ts";
import { type ProjectFiles, sourceFiles } from "./source-files.ts";
import { survey } from "./survey.ts";

/** An edited copy gets the checksums that romPatch would give it. Any other is left exactly as it is. */
async function romOf({
  timeline,
  bytes,
  base,
}: WorkingCopy): Promise<{ bytes: Uint8Array; notes: string[] }> {
  const { rom, platform } = timeline.emulator;
  const cleaned = base.file
    ? [
        `This is the ROM as romtab cleaned it on loading. The file that was loaded differs (${base.file.size} bytes, CRC-32 ${base.file.crc32}), as by a copier header, padding or another byte order.`,
      ]
    : [];
  const patched = equalBytes(bytes, base.bytes)
    ? []
    : ["It includes the patches and edits of the working copy."];
  const fixed = equalBytes(bytes, rom) ? undefined : await withFixedChecksums(platform, bytes);
  return {
    bytes: fixed?.notes.length ? fixed.bytes : bytes,
    notes: [...cleaned, ...patched, ...(fixed?.notes ?? [])],
  };
}

const bytesOf = (content: Uint8Array | string) =>
  typeof content === "string" ? new TextEncoder().encode(content) : content;

async function zipOf(project: ProjectFiles): Promise<Uint8Array> {
  const pieces: Uint8Array[] = [];
  await writeZip(
    async (piece) => void pieces.push(piece),
    async (add) => {
      for (const [name, content] of project) await add(name, [bytesOf(content)]);
    },
  );
  return concatBytes(...pieces);
}

/** In a zip, the command and the paths are for the folder that it is unpacked in. */
async function deliver(files: Files, path: string | undefined, project: ProjectFiles, output: string) {
  if (path === undefined || extensionOf(path) === "zip")
    return {
      ...(await files.deliver(path, await zipOf(project))),
      command: "make",
      output,
      ghidra: GHIDRA_FILE,
    };
  const folder = await files.locate(path);
  const inFolder = (name: string) => `${folder.replace(/[\\/]$/, "")}/${name}`;
  await files.writeAll(
    Array.from(project, ([name, content]) => ({ path: inFolder(name), bytes: bytesOf(content) })),
  );
  const command = shellCommand("make", "-C", folder);
  return { path: folder, command, output: inFolder(output), ghidra: inFolder(GHIDRA_FILE) };
}

export async function exportProject(context: MachineContext, { path }: { path?: string }) {
  const { timeline, files } = context;
  const { run, emulator } = timeline;
  const copy = await WorkingCopy.open(timeline);
  const rom = await romOf(copy);
  const { program, isComplete, framesLeft } = await programOf(context, rom.bytes);
  const game = await readGame(context, program, copy.layout);
  const surveyed = await survey(game, DIALECTS[game.set]);

  const output = `build/game.${run.extension}`;
  const name = (await games.get(run.game))?.title ?? "game";
  const sha1 = sha1Hex(rom.bytes);
  const { files: sources, tally } = await sourceFiles(surveyed, output);
  const readme = readmeOf(surveyed, tally, {
    name,
    console: emulator.platform.name,
    output,
    sha1,
    notes: rom.notes,
  });
  const project = new Map([...sources, ...(await ghidraFiles(surveyed, name)), ["README.md", readme]]);
  return {
    ...(await deliver(files, path, project, output)),
    assembler: surveyed.dialect.assembler,
    sha1,
    files: project.size,
    codePercent: Math.round((1000 * tally.code) / rom.bytes.length) / 10,
    bytes: tally,
    notes: [
      ...rom.notes,
      ...(isComplete
        ? []
        : [
            `${framesLeft} frames of play have not been looked at yet, so some code may be written as data. Export again to go on.`,
          ]),
    ],
  };
}
