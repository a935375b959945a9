/** Writes the working copy out for others, as a patch or as the whole ROM. */

import { concatBytes } from "@noble/hashes/utils.js";
import { equalBytes } from "../../base/bytes.ts";
import type { Files } from "../../base/calls/files.ts";
import { CallError, quote } from "../../base/errors.ts";
import { sha1Hex } from "../../base/hash.ts";
import { extensionOf, type NamedFile } from "../../base/named-file.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { countChanged, differences, totalLength } from "../../engine/journal/differences.ts";
import { unpack } from "../../engine/media/archive.ts";
import { withFixedChecksums } from "../../engine/media/checksums.ts";
import { identify } from "../../engine/media/identify.ts";
import { prepareRom } from "../../engine/media/prepare-rom.ts";
import { Batch } from "../../engine/storage/database.ts";
import { games } from "../../engine/storage/records.ts";
import { applyPatch, COPIER_HEADER_SIZE } from "../../formats/patches/apply.ts";
import { createBps } from "../../formats/patches/create-bps.ts";
import { createIps } from "../../formats/patches/create-ips.ts";
import { platforms } from "../../platforms/index.ts";
import { noteExport } from "../code-log/known-roms.ts";
import { hashesOf } from "./hashes.ts";
import { WorkingCopy } from "./working-copy.ts";

const KEPT_RELEASES = 200;
const WRITERS = { ips: createIps, bps: createBps };
/** Loading repairs at most an iNES header's worth of bytes, so a larger difference means that it reordered the file. */
const MOST_REPAIRED = 16;

/** Whether a file holds the unpatched game, in any form that loads. */
async function isOriginal(
  { timeline, base }: WorkingCopy,
  file: NamedFile & { path: string },
): Promise<boolean> {
  const { platform, game: id } = timeline.run;
  const prepared = await prepareRom(file, { platform }).catch(() => undefined);
  const sha1 = prepared && sha1Hex(prepared.rom.bytes);
  if (sha1 === base.sha1) return true;
  const game = await games.get(id);
  const isPatched = game?.revisions.some((revision) => revision.sha1 === sha1 && revision.base !== undefined);
  return !isPatched && !!game?.paths.some((path) => `${path}#`.startsWith(`${file.path}#`));
}

/** Like `Files.deliver`, but it refuses to write over the original ROM. */
export async function deliver(
  copy: WorkingCopy,
  files: Files,
  path: string | undefined,
  bytes: Uint8Array,
  { basePath, isRom = false }: { basePath?: string; isRom?: boolean } = {},
) {
  const present = path === undefined ? undefined : await files.read(path).catch(() => undefined);
  if (
    present &&
    !equalBytes(present.bytes, bytes) &&
    (present.path === basePath || (await isOriginal(copy, present)))
  )
    throw new CallError(
      `${JSON.stringify(present.path)} is the original ROM, which is never changed. Give another "path".`,
      409,
    );
  return files.deliver(path, bytes, { isRom });
}

/** Records the ROM's hash, so that the file joins this game when it is loaded. Full storage must not stop an export. */
async function noteRelease({ timeline, base }: WorkingCopy, rom: Uint8Array): Promise<void> {
  const sha1 = sha1Hex(rom);
  const batch = new Batch();
  games.update(batch, [timeline.run.game], (game) => {
    const earlier = (game?.released ?? []).filter((other) => other.sha1 !== sha1);
    return game && { ...game, released: [...earlier, { sha1, base: base.sha1 }].slice(-KEPT_RELEASES) };
  });
  noteExport(batch, timeline.run);
  await batch.commit().catch(() => {});
}

export async function exportRom({ timeline, files }: MachineContext, { path }: { path?: string }) {
  const copy = await WorkingCopy.open(timeline);
  const { bytes, notes } = await withFixedChecksums(timeline.emulator.platform, copy.bytes);
  await noteRelease(copy, bytes);
  return { ...(await deliver(copy, files, path, bytes, { isRom: true })), ...hashesOf(bytes), notes };
}

function chooseFormat(path: string | undefined, format: string | undefined): keyof typeof WRITERS {
  const extension = extensionOf(path ?? "");
  const named = ["ips", "bps", "ups"].includes(extension) ? extension : undefined;
  const chosen = format?.toLowerCase() ?? named ?? "bps";
  if (chosen !== "ips" && chosen !== "bps")
    throw new CallError(`Patches are created as "bps" or "ips", not ${quote(chosen)}.`);
  if (named !== undefined && named !== chosen)
    throw new CallError(`"format" is ${quote(chosen)}, but "path" ends in .${named}.`);
  return chosen;
}

interface Source {
  bytes: Uint8Array;
  /** The copier header, which the patched file keeps. */
  header: Uint8Array;
  path?: string;
  notes: string[];
}

function ownBase({ base }: WorkingCopy): Source {
  const { bytes, file } = base;
  const notes = file
    ? [
        `The patch is for the clean ROM. The file that was loaded differs (${file.size} bytes, CRC-32 ${file.crc32}); for a patch that fits it, give its path as "base".`,
      ]
    : [];
  return { bytes, header: new Uint8Array(), notes };
}

async function baseFromFile({ timeline, layout }: WorkingCopy, files: Files, path: string): Promise<Source> {
  const { platform } = timeline.emulator;
  const file = await files.read(path);
  const unpacked = await unpack(file, platforms, { platform });
  const { bytes } = unpacked;
  const rom = identify(unpacked, platforms, platform).bytes;
  const hasHeader = layout.hasCopiers && bytes.length === rom.length + COPIER_HEADER_SIZE;
  const header = bytes.subarray(0, hasHeader ? COPIER_HEADER_SIZE : 0);
  const body = bytes.subarray(header.length);
  if (totalLength(differences(body, rom.subarray(0, body.length))) > MOST_REPAIRED)
    throw new CallError(
      `${quote(file.name)} has its bytes in another order, so a patch for it would hold the whole game. Leave out "base".`,
    );
  return {
    bytes,
    header,
    path: file.path,
    notes: hasHeader ? ["The patch is for the ROM with its copier header."] : [],
  };
}

export async function createPatch(
  { timeline, files }: MachineContext,
  request: { path?: string; format?: string; base?: string },
) {
  const copy = await WorkingCopy.open(timeline);
  const { platform, mods } = timeline.emulator;
  const format = chooseFormat(request.path, request.format);
  const source = request.base === undefined ? ownBase(copy) : await baseFromFile(copy, files, request.base);
  const cheats = mods.cheats.some(({ enabled }) => enabled)
    ? ['Cheats are no part of a patch. Op "write" with "code" makes a ROM code an edit.']
    : [];
  if (equalBytes(source.bytes.subarray(source.header.length), copy.bytes))
    throw new CallError(
      ["The working copy is the same as the base ROM, so there is nothing to patch.", ...cheats].join(" "),
      409,
    );
  const fixed = await withFixedChecksums(platform, copy.bytes);
  const target = concatBytes(source.header, fixed.bytes);
  const patch = await WRITERS[format](source.bytes, target);
  if (!equalBytes(applyPatch(source.bytes, { name: format, bytes: patch }).bytes, target))
    throw new CallError(
      "The patch did not give the working copy when it was tried, so it was not written.",
      500,
    );
  await noteRelease(copy, fixed.bytes);
  return {
    format,
    ...(await deliver(copy, files, request.path, patch, { basePath: source.path })),
    changed: countChanged(source.bytes, target),
    base: hashesOf(source.bytes),
    patched: hashesOf(target),
    notes: [...fixed.notes, ...source.notes, ...cheats],
  };
}
