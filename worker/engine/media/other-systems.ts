/** Recognises the files of systems that romtab lacks, so that none is mistaken for a ROM that it can run. */

import { holds, viewOf } from "../../base/bytes.ts";
import { CallError, quote } from "../../base/errors.ts";
import { extensionOf, type NamedFile } from "../../base/named-file.ts";
import { isPrintable, textOf } from "../../base/text.ts";
import type { Platform } from "../../platforms/contract/platform.ts";
import { platforms as allPlatforms } from "../../platforms/index.ts";
import { fitOf, namedBy } from "./identify.ts";

type Test = (bytes: Uint8Array) => boolean;

interface System {
  /** What such a file is, with its article. */
  kind: string;
  extensions?: string;
  /** No ROM of romtab's consoles passes this. */
  signature?: Test;
  /** A ROM of any console might pass this, so it counts only for a file that fits none. */
  hint?: Test;
}

const at =
  (offset: number, ...marks: string[]): Test =>
  (bytes) =>
    marks.some((mark) => holds(bytes, offset, mark));
const either =
  (...tests: Test[]): Test =>
  (bytes) =>
    tests.some((test) => test(bytes));
/** A raw sector has 16 bytes before its data. */
const onDisc = (mark: string) => either(at(0, mark), at(16, mark));

/** The header loads the ARM9's and the ARM7's programs into main RAM or WRAM, and starts each inside itself. */
function isNintendoDs(bytes: Uint8Array): boolean {
  return (
    bytes.length >= 0x200 &&
    [0x20, 0x30].every((program) => {
      const field = (index: number) => viewOf(bytes).getUint32(program + 4 * index, true);
      const [offset, entry, address, size] = [field(0), field(1), field(2), field(3)];
      const isPlaced = [2, 3].includes(address >>> 24) && entry >= address && entry < address + size;
      return isPlaced && offset >= 0x160 && offset < 2 ** 24;
    })
  );
}

const LARGEST_INTELLIVISION_ROM = 1 << 20;

/** Its instructions have ten bits, and are stored as big-endian words. */
function isIntellivision(bytes: Uint8Array): boolean {
  if (bytes.length > LARGEST_INTELLIVISION_ROM) return false;
  const isIntellicart = bytes[0] === 0xa8 && bytes[2] === 0xff - (bytes[1] ?? 0);
  if (isIntellicart) return true;
  const narrow = (first: number) => bytes.filter((byte, index) => index % 2 === first && byte < 4).length;
  const narrowHighBytes = narrow(0);
  return narrowHighBytes > bytes.length * 0.3 && narrowHighBytes > narrow(1) * 1.25;
}

const SYSTEMS: System[] = [
  { kind: "a Nintendo DS ROM", extensions: "nds dsi srl", signature: isNintendoDs },
  {
    kind: "a Sega 32X ROM",
    extensions: "32x",
    // Every 32X game starts with Sega's own code, whatever its header calls the console.
    signature: either(
      at(0x100, "SEGA 32X"),
      at(0x3f0, "\x28\x7c\xff\xff\xff\xc0\x23\xfc\0\0\0\0\0\xa1\x51\x28"),
    ),
  },
  {
    kind: "a Famicom Disk System image",
    extensions: "fds",
    signature: at(0, "FDS\x1a", "\x01*NINTENDO-HVC*"),
  },
  { kind: "a Sega CD disc", signature: onDisc("SEGADISCSYSTEM") },
  { kind: "a Sega Saturn disc", signature: onDisc("SEGA SEGASATURN") },
  { kind: "a Dreamcast disc", extensions: "gdi cdi", signature: onDisc("SEGA SEGAKATANA") },
  { kind: "a PC-FX disc", signature: onDisc("PC-FX:Hu_CD-ROM") },
  {
    kind: "a PC Engine CD-ROM disc",
    signature: either(at(0x820, "PC Engine CD-ROM"), at(0x960, "PC Engine CD-ROM")),
  },
  {
    kind: "a PlayStation disc or program",
    signature: either(at(0, "PS-X EXE"), at(0x8008, "PLAYSTATION"), at(0x9320, "PLAYSTATION")),
  },
  {
    kind: "a CD or DVD image",
    extensions: "iso cue chd ccd",
    signature: either(
      at(0, `\0${"\xff".repeat(10)}\0\0\x02\0`, "MComprHD", 'FILE "'),
      at(0x8000, "\x01CD001"),
    ),
  },
  {
    kind: "a Nintendo 64 ROM",
    extensions: "n64 z64 v64",
    signature: at(0, "\x80\x37\x12\x40", "\x37\x80\x40\x12", "\x40\x12\x37\x80"),
  },
  { kind: "a Nintendo 3DS ROM", extensions: "3ds 3dsx cia" },
  { kind: "a Satellaview or Sufami Turbo ROM", extensions: "bs", signature: at(0, "BANDAI SFC-ADX") },
  { kind: "a Virtual Boy ROM", extensions: "vb vboy" },
  { kind: "a Pokémon Mini ROM", extensions: "min" },
  { kind: "a Sega SG-1000 or SC-3000 ROM", extensions: "sg sc" },
  { kind: "a WonderSwan ROM", extensions: "ws wsc" },
  { kind: "a Neo Geo Pocket ROM", extensions: "ngp ngc", signature: at(9, " BY SNK CORPORATION") },
  { kind: "a ColecoVision ROM", extensions: "col", hint: at(0, "\x55\xaa", "\xaa\x55") },
  { kind: "a Vectrex ROM", extensions: "vec", signature: at(0, "g GCE ") },
  { kind: "an Atari 5200 ROM", extensions: "a52" },
  { kind: "an Atari Jaguar ROM", extensions: "j64 jag" },
  { kind: "an Atari 8-bit computer's program or disk", extensions: "atr xex atx car" },
  { kind: "an Atari ST program or disk", extensions: "tos st msa", hint: at(0, "\x60\x1a") },
  { kind: "an Amiga disk", extensions: "adf dms" },
  {
    kind: "a VIC-20, Plus/4 or C128 cartridge or tape",
    signature: at(0, "C16-TAPE-RAW", "VIC20 CARTRIDGE", "PLUS4 CARTRIDGE", "C128 CARTRIDGE"),
  },
  {
    kind: "a Commodore disk in another format than D64",
    extensions: "g64 d71 d81",
    signature: at(0, "GCR-1541"),
  },
  {
    kind: "an Amstrad CPC disk or cartridge",
    extensions: "cpr cdt",
    signature: either(at(0, "MV - CPC", "EXTENDED CPC DSK"), at(8, "AMS!cb")),
  },
  {
    kind: "a ZX Spectrum tape or snapshot",
    extensions: "tzx z80 sna szx",
    signature: at(0, "ZXTape!\x1a"),
    hint: at(0, "\x13\0\0"),
  },
  { kind: "a ZX81 program", extensions: "p 81" },
  { kind: "a BBC Micro disk", extensions: "ssd dsd" },
  { kind: "an Oric disk", signature: at(0, "MFM_DISK") },
  {
    kind: "a SAM Coupé disk",
    extensions: "mgt",
    hint: (bytes) => bytes.length === 819_200 && bytes[0] === 0x13,
  },
  {
    kind: "an Apple II disk",
    extensions: "woz nib",
    hint: (bytes) => bytes.length === 143_360 && bytes[0] === 1,
  },
  {
    kind: "an MSX cartridge or disk",
    extensions: "mx1 mx2",
    hint: either(at(0, "AB", "\xeb\xfe\x90"), at(0x4000, "AB")),
  },
  { kind: "a TRS-80 or MSX program or tape", extensions: "cas cmd" },
  { kind: "a KC 85 program", extensions: "kcc" },
  { kind: "an Arcadia 2001 ROM", extensions: "arc" },
  { kind: "a CHIP-8 program", extensions: "c8 ch8" },
  { kind: "a TIC-80 cartridge", extensions: "tic" },
  { kind: "a DOS or Windows program", hint: at(0, "MZ") },
  {
    kind: "a Channel F ROM",
    extensions: "chf",
    hint: (bytes) => bytes[0] === 0x55 && bytes.length % 1024 === 0,
  },
  { kind: "an Intellivision ROM", extensions: "int", hint: isIntellivision },
  {
    kind: "a music file",
    extensions: "nsf gbs spc sid vgm hes",
    signature: at(0, "NESM\x1a", "SNES-SPC700", "PSID\0", "RSID\0"),
  },
];
/** Many computers use these extensions. */
const DISK_EXTENSIONS = new Map([
  ["dsk", "a disk of a computer such as the Apple II, MSX or TRS-80"],
  ["img", "a disk or boot image"],
]);

/** A system drops out of the list once a platform has its first extension. */
const LACKING = SYSTEMS.filter(({ extensions = "" }) =>
  allPlatforms.every((platform) => !platform.extensions.includes(extensions.split(" ")[0] ?? "")),
);

const bySignature = (bytes: Uint8Array) => LACKING.find(({ signature }) => signature?.(bytes))?.kind;

/** What a file is, if that is something that romtab does not run. */
export function otherSystemOf(
  file: NamedFile,
  platforms: Platform[],
  { candidates, confidence } = fitOf(file, platforms),
): { kind: string; isSure: boolean } | undefined {
  const { name, bytes } = file;
  const extension = extensionOf(name);
  const relative = candidates.map(({ relativeOf }) => relativeOf?.(bytes)).find(Boolean);
  // Scripts and sources share endings such as ".cmd" and ".z80" with games.
  const isText = isPrintable(textOf(bytes.subarray(0, 512)).slice(0, -1));
  const named =
    isText || confidence === "certain"
      ? undefined
      : LACKING.find(({ extensions }) => extensions?.split(" ").includes(extension));
  const sure = bySignature(bytes) ?? relative ?? named?.kind;
  if (sure) return { kind: sure, isSure: true };
  // Where the extension is one console's own, that console says what is wrong.
  if (isText || confidence === "certain" || confidence === "likely" || namedBy(name, platforms).length > 0)
    return undefined;
  const kind = LACKING.find(({ hint }) => hint?.(bytes))?.kind ?? DISK_EXTENSIONS.get(extension);
  return kind === undefined ? undefined : { kind, isSure: false };
}

/** A caller who has chosen a platform is overruled only by a signature. */
export function refuseOtherSystem(file: NamedFile, platforms: Platform[], chosen?: Platform): void {
  const signed = bySignature(file.bytes);
  if (signed) throw new CallError(`${quote(file.name)} is ${signed}, which romtab does not run.`);
  const other = chosen ? undefined : otherSystemOf(file, platforms);
  if (!other) return;
  throw new CallError(
    `${quote(file.name)} ${other.isSure ? "is" : "looks like"} ${other.kind}, which romtab does not run. If it is for one of romtab's consoles after all, give "platform".`,
  );
}
