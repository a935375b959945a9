import { equalBytes } from "../../base/bytes.ts";
import type { NamedFile } from "../../base/named-file.ts";
import { applyToRom } from "../../engine/media/apply-to-rom.ts";
import { unpack } from "../../engine/media/archive.ts";
import { identify } from "../../engine/media/identify.ts";
import { refuseOtherSystem } from "../../engine/media/other-systems.ts";
import { formatCrc } from "../../formats/patches/apply.ts";
import { crc32 } from "../../formats/patches/checked.ts";
import { platformById, platforms } from "../../platforms/index.ts";
import type { Arrival } from "./shelve.ts";

export interface IntakeOptions {
  platform?: string | undefined;
  entry?: string | undefined;
  patches?: NamedFile[];
  knownAs?: string | undefined;
}

export interface Intake extends Arrival {
  /** Where it came in an archive: its own entry, and the other files. */
  archive?: { entry: string; beside: NamedFile[] } | undefined;
}

/** From a file as someone has it to a clean ROM: out of its archive, told by its content, then patched. */
export async function intake(file: NamedFile & { path?: string }, options: IntakeOptions): Promise<Intake> {
  const platform = options.platform === undefined ? undefined : platformById(options.platform);
  const unpacked = await unpack(file, platforms, { entry: options.entry, platform });
  const { entry } = unpacked;
  const name = unpacked.name.split("/").at(-1) ?? unpacked.name;
  // A collection often tags the archive with the region, and not the file in it.
  const knownAs = options.knownAs ?? (entry === undefined ? name : `${file.name}#${name}`);
  const archive = entry === undefined ? undefined : { entry, beside: unpacked.beside };
  refuseOtherSystem(unpacked, platforms, platform);
  const original = identify({ ...unpacked, knownAs }, platforms, platform);
  const path = file.path !== undefined && entry !== undefined ? `${file.path}#${entry}` : file.path;
  const notes = [...unpacked.notes];
  let { bytes } = unpacked;
  const asFile = equalBytes(bytes, original.bytes)
    ? undefined
    : { size: bytes.length, crc32: formatCrc(crc32(bytes)) };
  const unpatched = {
    rom: { ...original, notes: [...notes, ...original.notes] },
    name,
    knownAs,
    path,
    file: asFile,
  };
  if (!options.patches?.length) return { ...unpatched, archive };

  for (const patch of options.patches) {
    const patched = await applyToRom(original.platform, bytes, patch);
    bytes = patched.bytes;
    notes.push(...patched.notes);
  }
  const rom = identify({ name, knownAs, bytes }, platforms, original.platform);
  return { rom: { ...rom, notes: [...notes, ...rom.notes] }, name, knownAs, path, unpatched, archive };
}
