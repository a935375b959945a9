/** What the tests of DWARF share: GCC's builds, as romtab reads them and as binutils do. */
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { nanoid } from "nanoid";
import { SymbolTable } from "../../worker/engine/symbols/symbol-table.ts";
import { Timeline } from "../../worker/engine/timeline/timeline.ts";
import { Debugger } from "../../worker/features/debugger/debugger.ts";
import { follow, trackerFor } from "../../worker/features/debugger/following.ts";
import { frameRegisters } from "../../worker/features/debugger/stack/readers.ts";
import { boot } from "../support/cores.ts";
import "fake-indexeddb/auto";
import { cartridgeOf } from "../../worker/engine/symbols/cartridge.ts";
import { readSymbols } from "../../worker/formats/symbols/read-symbols.ts";
import { platformById } from "../../worker/platforms/index.ts";
import { project } from "../support/projects.ts";

export const GCC_PLATFORMS = ["gba", "genesis"];
const PREFIXES = { gba: "arm-none-eabi-", genesis: "m68k-linux-gnu-" };
export const ELF = "build/game.elf";

/** The files to build the common program with, so that one from `gcc-program/` is its main.c. */
export function gccProgram(name) {
  return { "main.c": readFileSync(new URL(`gcc-program/${name}`, import.meta.url), "utf8") };
}

export const HARD_PROGRAM = gccProgram("frames.c");

export function readElf(platform, bytes, rom = new Uint8Array(2 ** 20)) {
  return readSymbols({ name: "game.elf", bytes }, cartridgeOf(platformById(platform), rom));
}

/** Runs one of GCC's programs for a platform, in a folder. */
export function runTool(platform, folder, [tool, ...args], input = "") {
  const options = { cwd: folder, input, encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 28 };
  return execFileSync(PREFIXES[platform] + tool, args, options);
}

/** Every instruction's address, with the "main.c:61" that addr2line gives it, if any. */
export function linesByBinutils(platform, elf) {
  const { folder } = project({ "game.elf": elf });
  const listing = runTool(platform, folder, ["objdump", "-d", "game.elf"]);
  const addresses = [...listing.matchAll(/^ *([\da-f]+):\t[\da-f ]+\t/gm)].map(([, digits]) => digits);
  const answers = runTool(platform, folder, ["addr2line", "-s", "-e", "game.elf"], addresses.join("\n"));
  const lines = answers.split("\n").map((answer) => /^[^?]+:[1-9]\d*/.exec(answer)?.[0]);
  return addresses.map((digits, at) => [Number.parseInt(digits, 16), lines[at]]);
}

/**
 * Gives `visit` the first instructions that a build runs from `main` on, each with the calls that are really open. A
 * call's `from` and `entry` have the `registers` of those moments.
 */
export async function visitInstructions(id, { files }, count, visit) {
  const platform = platformById(id);
  const rom =
    files[id === "gba" ? "game.gba" : "game.gen"] ?? files[`build/game.${id === "gba" ? "gba" : "gen"}`];
  const run = { id: nanoid(), battery: new Uint8Array(), clock: 0 };
  const timeline = await Timeline.open(run, await boot(platform, rom));
  timeline.symbols = await SymbolTable.on(platform, "", [], [readElf(id, files[ELF], rom).file]);
  const debug = await Debugger.open(timeline, { arrivedAt: performance.now(), onProgress() {} }, 600);
  const [tracker, main] = [trackerFor(debug), timeline.symbols.addressOf("main")];
  let [before, now, seen] = [{}, {}, 0];
  tracker.onCall = ({ entry, from }) => {
    entry.registers = now;
    from.registers ??= before;
  };
  const watcher = follow(debug, undefined, [debug.here], (line, cpu) => {
    if (seen === count || (seen === 0 && line.pc !== main)) return;
    seen++;
    [before, now] = [now, frameRegisters(debug, cpu)];
    tracker.see(line, cpu);
    visit({ debug, line, cpu, registers: now, calls: tracker.calls });
  });
  await debug.runForward(watcher, 60, undefined, () => seen === count);
  if (seen < count) throw new Error(`Only ${seen} instructions ran.`);
}

/** Compiles and links files with -g, and with no start-up code. Returns the ELF file. */
export function link(platform, files, flags = []) {
  const { folder, at } = project(files);
  const sources = Object.keys(files).filter((name) => /\.[cs]$/.test(name));
  const target = platform === "gba" ? ["-mcpu=arm7tdmi", "-mthumb"] : ["-m68000", "-fno-pic"];
  const place = files["a.ld"] ? [] : [`-Wl,-N,-Ttext=${platform === "gba" ? "0x8000000" : "0x200"}`];
  const common = ["-g", "-ffreestanding", "-nostdlib", "-static", "-Wl,--build-id=none", "-o", "a.elf"];
  runTool(platform, folder, ["gcc", ...target, ...place, ...common, ...flags, ...sources]);
  return new Uint8Array(readFileSync(at("a.elf")));
}
