/** A patch counts offsets in its author's file, which may have had a copier header, or lacked this one's. */
import { concatBytes } from "@noble/hashes/utils.js";
import { equalBytes, holds } from "../../base/bytes.ts";
import { unlessRefused } from "../../base/errors.ts";
import type { NamedFile } from "../../base/named-file.ts";
import { applyPatch, COPIER_HEADER_SIZE, type Patched } from "../../formats/patches/apply.ts";
import { IPS_SIGNATURE } from "../../formats/patches/ips.ts";
import type { Platform } from "../../platforms/contract/platform.ts";
import { reportChecksums } from "./checksums.ts";
import { unpackPatch } from "./companions.ts";

function behindHeader(rom: Uint8Array, patch: NamedFile): Patched {
  const { bytes, notes } = applyPatch(concatBytes(new Uint8Array(COPIER_HEADER_SIZE), rom), patch);
  return { bytes: bytes.slice(COPIER_HEADER_SIZE), notes };
}

/**
 * An IPS patch does not say whether it counts a copier header. If it sets a checksum, only the right guess makes that
 * valid.
 */
async function placeIps(
  platform: Platform,
  file: Uint8Array,
  rom: Uint8Array,
  patch: NamedFile,
): Promise<Patched> {
  const { romLayout } = await platform.romLayout();
  const asGiven = applyPatch(file, patch);
  if (!romLayout.hasCopiers) return asGiven;
  const [before] = reportChecksums(romLayout, rom);
  const setsChecksum = ({ bytes }: Patched) => {
    const after = unlessRefused(() => reportChecksums(romLayout, platform.clean(bytes).bytes)[0]);
    return after?.isRight && after.stored !== before?.stored;
  };
  if (setsChecksum(asGiven)) return asGiven;
  const hasHeader = !equalBytes(file, rom);
  const other = hasHeader ? applyPatch(rom, patch) : behindHeader(rom, patch);
  const [given, opposite] = hasHeader ? ["with", "without"] : ["without", "with"];
  const [chosen, note] = setsChecksum(other)
    ? [other, `The checksum that it sets shows that it was made for the ROM ${opposite} a copier header.`]
    : [asGiven, `It was taken to be for the ROM ${given} a copier header.`];
  return { ...chosen, notes: [...chosen.notes, note] };
}

/** `file` is the ROM as it came. `header` says whether an IPS patch counts a copier header that `file` lacks. */
export async function applyToRom(
  platform: Platform,
  file: Uint8Array,
  given: NamedFile,
  header?: boolean,
): Promise<Patched> {
  const patch = await unpackPatch(given);
  const rom = unlessRefused(() => platform.clean(file).bytes) ?? file;
  if (holds(patch.bytes, 0, IPS_SIGNATURE)) {
    if (header === undefined) return placeIps(platform, file, rom, patch);
    return header ? behindHeader(file, patch) : applyPatch(file, patch);
  }
  // Where neither fits, the error is about the file that the caller knows.
  const attempt = (bytes: Uint8Array) => unlessRefused(() => applyPatch(bytes, patch));
  return attempt(file) ?? attempt(rom) ?? applyPatch(file, patch);
}
