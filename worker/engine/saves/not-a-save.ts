import { holds } from "../../base/bytes.ts";
import { extensionOf, type NamedFile } from "../../base/named-file.ts";
import { isPrintable, textOf } from "../../base/text.ts";
import { platforms } from "../../platforms/index.ts";

const SIGNATURES: [kind: string, ...marks: string[]][] = [
  ["a PNG picture", "\x89PNG"],
  ["a JPEG picture", "\xff\xd8\xff\xe0", "\xff\xd8\xff\xe1", "\xff\xd8\xff\xdb"],
  ["a GIF picture", "GIF87a", "GIF89a"],
  ["a PDF document", "%PDF-"],
  ["a sound, picture or video file", "RIFF", "OggS\0"],
  ["a ROM patch", "PATCH", "BPS1", "UPS1"],
  [
    "another emulator's state",
    "RASTATE",
    "#!s9xsnp",
    "FCSX",
    "FCS\xff",
    "GENPLUS-GX",
    "MDFNSVST",
    "VICE Snapshot",
  ],
];
/** The smallest chip, a 1 Kbit EEPROM, has this many bytes. */
const SMALLEST_CHIP = 128;

function textKind(bytes: Uint8Array): string | undefined {
  // A chip that is filled with one byte is a blank save, even where that byte is a letter.
  if (bytes.length % SMALLEST_CHIP === 0 && bytes.every((byte) => byte === bytes[0])) return undefined;
  const text = textOf(bytes);
  if (!isPrintable(text)) return undefined;
  return /^\s*<(!doctype html|html|head)/i.test(text) ? "an HTML page" : "a text file";
}

function romKind({ name, bytes }: NamedFile): string | undefined {
  const extension = extensionOf(name);
  const found = platforms.find(({ detect, extensions }) => {
    const confidence = detect(bytes);
    // Saves are named ".bin" too.
    return (
      confidence === "certain" ||
      (confidence !== "no" && extension !== "bin" && extensions.includes(extension))
    );
  });
  return found && `a ${found.name} ROM`;
}

/** What a file is, such as "a PNG picture", if it is plainly something other than a battery save. */
export function otherKindOf(file: NamedFile): string | undefined {
  const signed = SIGNATURES.find(([, ...marks]) => marks.some((mark) => holds(file.bytes, 0, mark)));
  return signed?.[0] ?? textKind(file.bytes) ?? romKind(file);
}
