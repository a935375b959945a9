/** What the tests of DWARF share: GCC's builds, as romtab reads them and as binutils do. */
import { execFileSync } from "node:child_process";
import { cartridgeOf } from "../../worker/engine/symbols/cartridge.ts";
import { readSymbols } from "../../worker/formats/symbols/read-symbols.ts";
import { platformById } from "../../worker/platforms/index.ts";
import { project } from "../support/projects.ts";

export const GCC_PLATFORMS = ["gba", "genesis"];
const PREFIXES = { gba: "arm-none-eabi-", genesis: "m68k-linux-gnu-" };
export const ELF = "build/game.elf";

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
