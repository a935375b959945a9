/** Makes small ROMs from assembly, in which it is known exactly what is code. */
import { viewOf } from "../../worker/base/bytes.ts";
import { analyse } from "../../worker/features/analysis/analyse.ts";
import { loadAssembler } from "../../worker/formats/assembler/assemble.ts";
import { platformById } from "../../worker/platforms/index.ts";
import { probeRom } from "../support/roms.ts";

const blank = (size, fill = 0xff) => new Uint8Array(size).fill(fill);

function ines(banks, mapper) {
  const rom = blank(16 + banks * 0x4000);
  rom.fill(0, 0, 16).set([0x4e, 0x45, 0x53, 0x1a, banks, 0, mapper << 4]);
  viewOf(rom).setUint16(rom.length - 4, 0xe000, true);
  return { rom, platform: "nes", set: "6502", address: 0xe000, offset: rom.length - 0x2000 };
}

/** Each gives an empty ROM, and where its reset code goes. */
const BOARDS = {
  nrom: () => ines(2, 0),
  uxrom: () => ines(4, 2),
  mmc3: () => ines(4, 4),
  gb() {
    const rom = blank(0x10000);
    rom.set([0xc3, 0x50, 0x01], 0x100);
    rom[0x147] = 1;
    return { rom, platform: "gb", set: "sm83", address: 0x150, offset: 0x150, others: [0x100] };
  },
  sms() {
    const rom = blank(0x20000);
    rom.set([0xc3, 0x00, 0x02]);
    return { rom, platform: "sms", set: "z80", address: 0x200, offset: 0x200, others: [0] };
  },
  pce() {
    const rom = blank(0x8000);
    viewOf(rom).setUint16(0x1ffe, 0xe000, true);
    return { rom, platform: "pce", set: "huc6280", address: 0xe000, offset: 0 };
  },
  snes() {
    const rom = blank(0x10000);
    rom.set(probeRom("snes").subarray(0x7fc0, 0x7fe0), 0x7fc0);
    rom.fill(0, 0x7fe0, 0x8000);
    viewOf(rom).setUint16(0x7ffc, 0x8000, true);
    const mode = { shortA: true, shortIndex: true, dataBank: 0, directPage: 0 };
    return { rom, platform: "snes", set: "65816", address: 0x8000, offset: 0, mode };
  },
  genesis() {
    const rom = blank(0x4000).fill(0, 0, 0x100);
    viewOf(rom).setUint32(4, 0x200);
    return { rom, platform: "genesis", set: "68000", address: 0x200, offset: 0x200 };
  },
  gba: () => ({
    rom: blank(0x4000),
    platform: "gba",
    set: "arm",
    address: 0x8000000,
    offset: 0,
    mode: { thumb: false },
  }),
  atari2600() {
    const rom = blank(0x2000);
    viewOf(rom).setUint16(0x1ffc, 0xf000, true);
    return { rom, platform: "atari2600", set: "6502", address: 0xf000, offset: 0x1000 };
  },
  c64() {
    const rom = blank(0x200);
    rom.set([1, 8, 0x0b, 8, 10, 0, 0x9e, 0x32, 0x30, 0x36, 0x31, 0, 0, 0]);
    return { rom, platform: "c64", set: "6502", address: 2061, offset: 14 };
  },
};

/**
 * `parts` are further `[address, offset, source]`. `code` lists the offsets of the instructions, leaving out those on a
 * line that has the label "dead" or ends in "// dead". `labels` gives offsets too.
 */
export async function assembled(board, source, ...parts) {
  const { rom, platform, set, address, offset, mode, others = [] } = BOARDS[board]();
  const assemble = await loadAssembler(set);
  const [code, labels] = [[...others], {}];
  for (const [origin, at, text] of [[address, offset, source], ...parts]) {
    const assembly = assemble(text, { address: origin, mode });
    rom.set(assembly.bytes, at);
    for (const [name, value] of Object.entries(assembly.labels)) labels[name] = value - origin + at;
    for (const line of assembly.lines)
      if (line.isInstruction && !/dead:|\/\/ dead/.test(text.split("\n")[line.line - 1]))
        code.push(line.address - origin + at);
  }
  const analysed = (log) => analyse({ rom, platform: platformById(platform), log });
  return { rom, code: code.sort((a, b) => a - b), labels, analysed };
}

export const offsetsOf = (program, ...kinds) =>
  [...program.rom.keys()].filter((offset) => kinds.includes(program.kindAt(offset)));
