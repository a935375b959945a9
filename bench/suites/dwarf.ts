/** Reading a large ELF file's DWARF, against binutils' reading of it, and the room that the result takes. */
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { serialize } from "node:v8";
import { folderUntilStop } from "../../tests/support/cleanup.ts";
import { cartridgeOf } from "../../worker/engine/symbols/cartridge.ts";
import { readSymbols } from "../../worker/formats/symbols/read-symbols.ts";
import { platformById } from "../../worker/platforms/index.ts";
import { medians, report } from "../measure.ts";

const [UNITS, STRUCTS, ROUNDS] = [300, 100, 3];
const PROGRAM = new URL("../../tests/source/", import.meta.url).pathname;

/** Each unit has the test program's functions, and the structs of a large common header. All of libgcc is added. */
function linkLargeProgram(folder) {
  const struct = (n) =>
    `struct s${n} { int a, b[${n + 1}]; unsigned c : 3; struct s${(n * 7) % STRUCTS} *next; } *p${n};`;
  writeFileSync(join(folder, "game.h"), Array.from({ length: STRUCTS }, (_, n) => struct(n)).join("\n"));
  const gcc = (...args) =>
    execFileSync("arm-none-eabi-gcc", ["-mthumb", ...args], { cwd: folder, stdio: "pipe" });
  gcc(
    "-g",
    "-O2",
    "-ffreestanding",
    "-include",
    "game.h",
    `-I${PROGRAM}program`,
    "-c",
    `${PROGRAM}gcc-program/frames.c`,
  );
  const flags =
    "-Wl,-Ttext=0x8000000,--allow-multiple-definition,--unresolved-symbols=ignore-all,--whole-archive";
  gcc("-nostdlib", flags, "-o", "game.elf", ...Array(UNITS).fill("frames.o"), "-lgcc");
  return join(folder, "game.elf");
}

export async function run() {
  const path = linkLargeProgram(folderUntilStop());
  const bytes = new Uint8Array(readFileSync(path));
  const read = () =>
    readSymbols({ name: "game.elf", bytes }, cartridgeOf(platformById("gba"), new Uint8Array(2 ** 22))).file;
  const dump = () => execFileSync("arm-none-eabi-readelf", ["-wiLofR", path], { stdio: "ignore" });
  const ms = await medians(ROUNDS, { read, dump });
  const file = read();
  const megabytes = (length) => `${(length / 2 ** 20).toFixed(1)} MB`;
  report("Reading DWARF, against readelf's dump of it", ms.read / ms.dump, {
    detail: `${Math.round(ms.read)} ms for ${megabytes(bytes.length)}: ${file.lines.length} rows, ${file.routines.length} functions, ${file.types.length} types`,
  });
  // IndexedDB stores a record in V8's own serialisation.
  const stored = serialize(file).length;
  report("The stored record, against the ELF file", stored / bytes.length, {
    detail: megabytes(stored),
  });
}
