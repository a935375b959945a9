import { unpack } from "../media/archive.ts";
import { sha1Hex } from "../media/hash.ts";
import { identify, type NamedFile } from "../media/identify.ts";
import { applyPatch } from "../media/patches/apply.ts";
import { platformById, platforms } from "../platforms/index.ts";
import type { Arrival } from "./games.ts";

export interface IntakeOptions {
  platform?: string | undefined;
  entry?: string | undefined;
  patches?: NamedFile[];
}

/** From a file as someone has it to a clean ROM: out of its archive, told by its content, then patched. */
export async function intake(file: NamedFile & { path?: string }, options: IntakeOptions): Promise<Arrival> {
  const platform = options.platform === undefined ? undefined : platformById(options.platform);
  const unpacked = await unpack(file, platforms, { entry: options.entry, platform });
  const { entry } = unpacked;
  const name = unpacked.name.split("/").at(-1) ?? unpacked.name;
  const original = identify(unpacked, platforms, platform);
  const path = file.path !== undefined && entry !== undefined ? `${file.path}#${entry}` : file.path;
  const notes = [...unpacked.notes];
  if (!options.patches?.length)
    return { rom: { ...original, notes: [...notes, ...original.notes] }, name, path };

  // A patch's offsets are those of the file as it came, copier header and all.
  let { bytes } = unpacked;
  for (const patch of options.patches) {
    const patched = applyPatch(bytes, patch);
    bytes = patched.bytes;
    notes.push(...patched.notes);
  }
  const rom = identify({ name, bytes }, platforms, original.platform);
  return { rom: { ...rom, notes: [...notes, ...rom.notes] }, name, path, base: sha1Hex(original.bytes) };
}
