/** Decides whether a run may be replayed on a ROM that it was not recorded on. */
import { md5, sha1 } from "@noble/hashes/legacy.js";
import { hex } from "@scure/base";
import { CallError, quote } from "../../../base/errors.ts";
import { platformById } from "../../../platforms/index.ts";
import { type Found, hasRevision } from "../../storage/games.ts";
import { roms } from "../../storage/records.ts";
import type { Recording } from "../recording.ts";
import { LEAST_SHARE, shareOfSketchIn, sketchOf } from "../rom-sketch.ts";
import { UNTITLED } from "./movie.ts";

/** ROM chips come in whole kilobytes, so what is left over is a file's header. */
const KILOBYTE = 1024;
const INSIST = 'If it is the same game, give "sameGame".';

/** Strips a name of its extension, tags such as "(USA)" and "[!]", its version and its punctuation. */
function plainName(name: string): string {
  return name
    .toLowerCase()
    .replace(/\(.*?\)|\[.*?\]|(?<![a-z])(v|rev\W?)\d[\d.]*[a-z]?\b|\.[a-z][a-z\d]{0,3}$/g, "")
    .replace(/[^\p{L}\p{N}]/gu, "");
}

/** Other emulators hash a ROM with its header or without, by SHA-1 or MD5. */
function hasChecksum(rom: Uint8Array, checksum: string): boolean {
  const hash = checksum.length === md5.outputLen * 2 ? md5 : sha1;
  return [0, rom.length % KILOBYTE].some((header) => hex.encode(hash(rom.subarray(header))) === checksum);
}

/**
 * Returns the run's `recordedOn`, or refuses another game. `isVouchedFor` means that the caller says it is the same
 * game.
 */
export async function requireSameGame(
  recording: Recording,
  { game, revision, rom }: Found & { rom: Uint8Array },
  isVouchedFor: boolean,
): Promise<string | undefined> {
  const { title, platform } = recording;
  if (game.platform !== platform)
    throw new CallError(
      `This run is of ${quote(title)} on the ${platform}, and ${quote(game.title)} is for the ${game.platform}.`,
      409,
      { otherGame: "certain" },
    );
  const checksum = recording.sha1 || recording.md5 || "";
  if (checksum === revision.sha1 || (checksum !== "" && hasChecksum(rom, checksum))) return undefined;
  const names = [game.title, revision.name, platformById(platform).clean(rom).title ?? ""].map(plainName);
  const isNamesake = plainName(title) !== "" && names.includes(plainName(title));
  // A movie with no checksum gives only a file's name, which is too little to refuse it by.
  if (checksum === "") return isNamesake || title === UNTITLED ? undefined : "";
  if (isVouchedFor || hasRevision(game, checksum)) return checksum;

  const original = recording.sketch ? undefined : await roms.get(checksum);
  const sketch = recording.sketch ?? (original && sketchOf(original.bytes));
  const share = sketch && shareOfSketchIn(sketch, rom);
  if (share === undefined ? isNamesake : share >= LEAST_SHARE[isNamesake ? "sameName" : "otherName"])
    return checksum;
  throw new CallError(
    share === undefined
      ? `This run is of ${quote(title)}, and ${quote(revision.name)} has another name and checksum, so it seems to be another game. Use the ROM that it was recorded on. ${INSIST}`
      : `This run is of ${quote(title)}, and ${quote(revision.name)} is another game: it holds ${Math.round(share * 100)}% of the run's ROM. Use that ROM, or another build of it. ${INSIST}`,
    409,
    { otherGame: share === undefined ? "likely" : "certain" },
  );
}
