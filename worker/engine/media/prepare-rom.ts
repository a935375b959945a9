import { equalBytes } from "../../base/bytes.ts";
import type { NamedFile } from "../../base/named-file.ts";
import { formatCrc } from "../../formats/patches/apply.ts";
import { crc32 } from "../../formats/patches/checked.ts";
import { platformById, platforms } from "../../platforms/index.ts";
import type { Revision } from "../storage/records.ts";
import { applyToRom } from "./apply-to-rom.ts";
import { unpack } from "./archive.ts";
import { type IdentifiedRom, identify } from "./identify.ts";
import { refuseOtherSystem } from "./other-systems.ts";

interface PrepareOptions {
  platform?: string | undefined;
  entry?: string | undefined;
  patches?: NamedFile[];
  knownAs?: string | undefined;
}

export interface PreparedRom {
  rom: IdentifiedRom;
  name: string;
  knownAs?: string | undefined;
  /** The absolute path, followed by `#entry` for a ROM in an archive. The page knows only the file's name. */
  path?: string | undefined;
  file?: Revision["file"];
  /** The ROM that this was patched from. It joins the library too, as patches are made against it. */
  unpatched?: Pick<PreparedRom, "rom" | "name" | "knownAs" | "file"> | undefined;
  /** For a ROM that came in an archive: its own entry, and the archive's other files. */
  archive?: { entry: string; beside: NamedFile[] } | undefined;
}

/** Makes a clean ROM of a user's file: unpacks it, identifies its platform, and applies any patches. */
export async function prepareRom(
  file: NamedFile & { path?: string },
  options: PrepareOptions,
): Promise<PreparedRom> {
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
  refuseOtherSystem({ name, bytes }, platforms, original.platform);
  const rom = identify({ name, knownAs, bytes }, platforms, original.platform);
  return { rom: { ...rom, notes: [...notes, ...rom.notes] }, name, knownAs, path, unpatched, archive };
}
