/** Exports made-up ROMs, in which the test says what is code, and builds them with the real assemblers. */
import { execSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { DIALECTS } from "../../worker/features/export/dialects/index.ts";
import { sourceFiles } from "../../worker/features/export/source-files.ts";
import { survey } from "../../worker/features/export/survey.ts";
import { loadDecoder } from "../../worker/formats/instructions/decoders.ts";
import { LONGEST_INSTRUCTION } from "../../worker/formats/instructions/instruction.ts";
import { scratchFolder } from "../support/scratch.ts";

/** For each set, the size of a bank and the address of each. The first bank reaches into the zero page where it can. */
const BANKS = {
  "6502": [0x4000, (bank) => (bank % 4) * 0x4000],
  "65c02": [0x4000, (bank) => (bank % 4) * 0x4000],
  huc6280: [0x2000, (bank) => (7 - (bank % 6)) * 0x2000],
  "65816": [0x8000, (bank) => 0x808000 + bank * 0x10000],
  sm83: [0x4000, (bank) => Math.min(bank, 1) * 0x4000],
  z80: [0x4000, (bank) => Math.min(bank, 2) * 0x4000],
  "68000": [Number.POSITIVE_INFINITY, () => 0],
  arm: [Number.POSITIVE_INFINITY, () => 0x8000000],
};

/** `modeAt` gives a mode wherever an instruction may start. Each address that leads into the ROM becomes a reference. */
export async function syntheticGame(set, rom, { modeAt = () => ({}), overlaps = () => false, ...more } = {}) {
  const decode = await loadDecoder(set);
  const [bankSize, baseOf] = BANKS[set];
  const bankOf = (offset) => Math.floor(offset / bankSize);
  const addressOf = (offset) => baseOf(bankOf(offset)) + (offset % bankSize);
  const offsetIn = (bank, address) => {
    const within = (set === "65816" ? address | 0x800000 : address) - baseOf(bank);
    const offset = (bank > 0 ? bank * bankSize : 0) + within;
    return within >= 0 && within < bankSize && offset < rom.length ? offset : undefined;
  };
  const offsetOf = (address, bank = 0) => offsetIn(bank, address) ?? offsetIn(0, address);
  const kinds = new Array(rom.length).fill("unknown");
  const modes = new Map();
  const instructionAt = (offset) => {
    const [mode, pc] = [modes.get(offset), addressOf(offset)];
    const bytes = rom.subarray(offset, offset + LONGEST_INSTRUCTION);
    return mode && { ...decode(bytes, pc, mode), pc, bytes, mode, romOffset: offset };
  };
  for (let offset = 0; offset < rom.length; offset++) {
    const mode = (kinds[offset] === "unknown" || overlaps(offset)) && modeAt(offset);
    if (!mode) continue;
    modes.set(offset, mode);
    const { length, flow } = instructionAt(offset);
    if (flow === "invalid") modes.delete(offset);
    else kinds.fill("operand", offset, offset + length)[offset] = offset % 3 ? "ran" : "found";
  }
  const referencesFrom = (from) => {
    const { target, operand, text = "" } = instructionAt(from) ?? {};
    const [, digits] = /(?:#|, )\$(\w{4,})(,|$)/.exec(text) ?? [];
    const addresses = {
      jump: target,
      read: operand,
      address: digits && Number.parseInt(digits, 16) % 2 ** 24,
    };
    return Object.entries(addresses)
      .filter(([, address]) => address !== undefined)
      .map(([kind, address]) => ({
        from,
        kind,
        to: { address, romOffset: offsetOf(address, bankOf(from)) },
      }));
  };
  const variables = more.variables ?? [];
  return {
    program: {
      rom,
      kindAt: (at) => kinds[at],
      addressOf,
      instructionAt,
      referencesFrom,
      isRoutine: () => false,
      entryNames: () => [],
    },
    set,
    endian: set === "68000" ? "big" : "little",
    map: {
      ...{ bankSize, addressOf, offsetOf, mirrorLines: set === "65816" ? 0x800000 : 0 },
      bankOf: (offset) => (Number.isFinite(bankSize) ? bankOf(offset) : undefined),
      isRom: (address) => offsetOf(address) !== undefined,
    },
    ...{
      parts: {},
      fields: [],
      entries: [],
      labels: [],
      comments: [],
      registers: [],
      otherComments: [],
      variables,
    },
    variableAt(address) {
      const item = variables.find((one) => address >= one.address && address < one.address + (one.size ?? 1));
      return item && { item, distance: address - item.address };
    },
    pause: async () => {},
    ...more,
  };
}

export function writeFiles(files) {
  const folder = scratchFolder();
  for (const [path, content] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

export const exported = async (game) => sourceFiles(await survey(game, DIALECTS[game.set]), "build/game.bin");

/** `faults` has what the tools printed, warnings too, and the line at which the first wrong byte is. */
export async function rebuild(game) {
  const { files, tally } = await exported(game);
  const cwd = writeFiles(files);
  const log = execSync("make -s 2>&1 || true", { cwd, encoding: "utf8", maxBuffer: 2 ** 28 });
  const faults = log
    .split("\n")
    .filter(Boolean)
    .slice(0, 12)
    .map((line) => {
      const [, path, number] = /(src\/\w+\.s)[:(](\d+)/.exec(line) ?? [];
      return `${line} ${files.get(path)?.split("\n")[number - 1] ?? ""}`;
    });
  if (faults.length > 0) return { faults, tally, files };
  const { rom, instructionAt } = game.program;
  const built = readFileSync(join(cwd, "build/game.bin"));
  if (built.length !== rom.length) faults.push(`It has ${built.length} bytes, not ${rom.length}.`);
  for (let at = 0; at < rom.length && faults.length < 12; at++) {
    if (rom[at] === built[at]) continue;
    let start = at;
    while (start > 0 && !instructionAt(start)) start--;
    const hexOf = (bytes) => Buffer.from(bytes.subarray(start, start + 6)).toString("hex");
    faults.push(`${start}: ${instructionAt(start)?.text} was ${hexOf(rom)}, and is ${hexOf(built)}`);
    at += 4;
  }
  return { faults, tally, files };
}
