/** Calls that are past a limit, each with what its refusal must say. `files` are made when they are asked for. */
import { randomBytes } from "node:crypto";
import { crc32 } from "node:zlib";
import { gzipSync, strToU8, zipSync } from "fflate";
import { limits } from "../../worker/base/limits.ts";
import { probeRom } from "./roms.ts";

const MB = 2 ** 20;
const zeros = (size) => () => new Uint8Array(size);
const lines = (count, line) => () => strToU8(Array.from({ length: count }, (_, at) => line(at)).join("\n"));

/** A few megabytes that unpack to four gigabytes, as gzip members may follow one another. */
const gzipBomb = () => Buffer.concat(Array(4096).fill(gzipSync(new Uint8Array(MB))));

/** It says that it holds four gigabytes, which deflate could pack into as little. */
function zipBomb() {
  const zip = Buffer.from(zipSync({ "a.nes": randomBytes(4 * MB) }, { level: 1 }));
  const UNPACKED_SIZE = 24;
  zip.writeUInt32LE(4000 * MB, zip.lastIndexOf("PK\x01\x02") + UNPACKED_SIZE);
  return zip;
}

/** A BPS patch for the probe that asks for a ROM of 34 GB. */
function hugePatch() {
  const rom = probeRom("nes");
  const number = (value) => (value < 128 ? [value | 128] : [value & 127, ...number((value >> 7) - 1)]);
  const sum = (bytes) => new Uint8Array(Uint32Array.of(crc32(bytes)).buffer);
  const sizes = [...number(rom.length), 0, 0, 0, 0, 0, 0x80, 0x80];
  const patch = Uint8Array.of(...strToU8("BPS1"), ...sizes, ...sum(rom), 0, 0, 0, 0);
  return Uint8Array.of(...patch, ...sum(patch));
}

const nested = `${"(".repeat(limits.expressionDepth + 1)}1${")".repeat(limits.expressionDepth + 1)}`;
const step = { buttons: [], frames: 1 };

/** Of what, the tool, its arguments, the refusal, and the file at `path`. */
export const EXCESS = [
  ["a ROM", "loadMedia", {}, /64 MB at most/, zeros(limits.romBytes + 1)],
  ["a zip's contents", "loadMedia", {}, /unpacks to more than 256 MB/, zipBomb],
  ["a gzip's contents", "loadMedia", {}, /unpacks to more than 256 MB/, gzipBomb],
  ["a backup's contents", "library", { op: "restore" }, /not a romtab backup/, zipBomb],
  ["a patched ROM", "romPatch", { op: "apply" }, /more than 64 MB/, hugePatch],
  ["a battery save", "state", { op: "importSram" }, /not a battery save/, zeros(limits.batteryBytes + 1)],
  ["a cheat file", "cheats", { op: "import" }, /4 MB at most/, zeros(limits.cheatFileBytes + 1)],
  [
    "cheats",
    "cheats",
    { op: "import" },
    /20000 cheats at most/,
    lines(limits.cheats + 1, (at) => `cheat${at}_code = "0:0"`),
  ],
  [
    "symbols",
    "symbols",
    { op: "load" },
    /more than 500000 names/,
    lines(limits.symbols + 1, (at) => `al 0010 .n${at}`),
  ],
  ["frames", "frame", { op: "step", frames: limits.framesPerCall + 1 }, /10000000/],
  [
    "frames in all",
    "input",
    { op: "sequence", steps: [step, { ...step, frames: limits.framesPerCall }] },
    /10000000 frames at most/,
  ],
  ["steps", "input", { op: "sequence", steps: Array(limits.inputSteps + 1).fill(step) }, /100000/],
  ["an expression's depth", "runUntil", { condition: nested }, /64 levels/],
  ["an expression", "runUntil", { condition: "!".repeat(MB) }, /2000 characters/],
  ["a script", "script", { code: ";".repeat(limits.scriptCharacters + 1) }, /200000/],
  ["a link", "timeline", { op: "import", link: `#run=${"a".repeat(MB)}` }, /100000 characters/],
  ["a recording", "audio", { op: "record", frames: limits.audioFrames + 1 }, /7200/],
];
