import { headerText } from "../../base/bytes.ts";
import { CallError, quote } from "../../base/errors.ts";
import { limits, megabytes } from "../../base/limits.ts";
import { extensionOf, type NamedFile } from "../../base/named-file.ts";
import type { CleanRom, Confidence, Platform } from "../../platforms/contract/platform.ts";

export interface IdentifiedRom extends CleanRom {
  platform: Platform;
}

/** Recognises what a failed download leaves under a ROM's name, and says what to do about it. */
function failedDownload(bytes: Uint8Array): string | undefined {
  const start = headerText(bytes, 0, 256);
  if (bytes.length === 0) return "is empty. Download or build it again";
  if (/^(<!doctype html|<html|<head|<\?xml)/i.test(start)) {
    return "is an HTML page, not a ROM. Download the file itself (on GitHub, the raw link)";
  }
  if (start.startsWith("version https://git-lfs.github.com/spec")) {
    return 'is a Git LFS pointer, not a ROM. Run "git lfs pull" to fetch the real file';
  }
  return undefined;
}

/** The platforms that a file could be for, and how sure its content makes them. */
export interface Fit {
  candidates: Platform[];
  confidence: Confidence;
}

/** The content decides, and the extension only breaks a tie. */
export function fitOf({ name, bytes }: NamedFile, platforms: Platform[]): Fit {
  const extension = extensionOf(name);
  const verdicts = failedDownload(bytes)
    ? []
    : platforms.map((platform) => platform.detect(bytes, extension));
  for (const confidence of ["certain", "likely", "possible"] as const) {
    const fitting = platforms.filter((_, at) => verdicts[at] === confidence);
    const named = fitting.filter(({ extensions }) => extensions.includes(extension));
    const candidates = named.length > 0 || confidence === "possible" ? named : fitting;
    if (candidates.length > 0) return { candidates, confidence };
  }
  return { candidates: [], confidence: "no" };
}

/** Many systems use these extensions, so they name no platform. */
const SHARED_EXTENSIONS = ["bin", "tap"];

/** The platforms whose own extension a file has. */
export function namedBy(name: string, platforms: Platform[]): Platform[] {
  const extension = extensionOf(name);
  return SHARED_EXTENSIONS.includes(extension)
    ? []
    : platforms.filter(({ extensions }) => extensions.includes(extension));
}

function choosePlatform(file: NamedFile, platforms: Platform[]): Platform {
  const { candidates } = fitOf(file, platforms);
  // Where the content fits nothing, the one platform that the extension names can say what is wrong.
  const [only, ...others] = candidates.length > 0 ? candidates : namedBy(file.name, platforms);
  if (only && others.length === 0) return only;
  if (file.bytes.every((byte) => byte === 0))
    throw new CallError(`${quote(file.name)} holds nothing but zeros. Download or build it again.`);
  const ids = (candidates.length > 0 ? candidates : platforms).map(({ id }) => id).join(", ");
  const problem =
    candidates.length > 0
      ? "fits more than one platform"
      : "has no header that says what it is for, and may be for a system that romtab lacks";
  throw new CallError(`${quote(file.name)} ${problem}. If it is a ROM, give "platform", one of: ${ids}.`);
}

/** A wrong `platform` would boot to a black screen, so a signature overrules it. */
function checkChoice(file: NamedFile, platforms: Platform[], chosen: Platform): void {
  if (chosen.detect(file.bytes) === "certain") return;
  const other = platforms.find(
    (platform) => platform.core !== chosen.core && platform.detect(file.bytes) === "certain",
  );
  if (!other) return;
  throw new CallError(
    `${quote(file.name)} is a ${other.name} ROM, not a ${chosen.name} one. Give a ${chosen.name} ROM, or load this one with "platform": "${other.id}".`,
  );
}

/** `knownAs` is a fuller name for the file, where it has one. It may tell the game's region. */
export function identify(
  file: NamedFile & { knownAs?: string },
  platforms: Platform[],
  chosen?: Platform,
): IdentifiedRom {
  const problem = failedDownload(file.bytes);
  if (problem) throw new CallError(`${quote(file.name)} ${problem}.`);
  if (file.bytes.length > limits.romBytes) {
    const sizes = `${megabytes(file.bytes.length)}, and a ROM can be ${megabytes(limits.romBytes)} at most`;
    throw new CallError(`${quote(file.name)} is ${sizes}.`, 413);
  }
  if (chosen) checkChoice(file, platforms, chosen);
  const platform = chosen ?? choosePlatform(file, platforms);
  return { ...platform.clean(file.bytes, file.knownAs ?? file.name), platform };
}
