/** Makes a ROM for any console from a program that runs once at power-on, and then waits. */
import { loadAssembler } from "../../worker/formats/assembler/assemble.ts";
import { ascii } from "../support/c64-media.ts";
import { little } from "../support/machine-code.ts";
import { probeRom } from "../support/roms.ts";

const vectors = (address, count) => Array(count).fill(little(address, 2)).flat();
const gameBoy = (id) => ({
  set: "sm83",
  address: 0x200,
  offset: 0x200,
  start: "di",
  base: id,
  puts: [[0x100, [0xc3, 0, 2]]],
});
const sega = (id) => ({
  set: "z80",
  address: 0x200,
  offset: 0x200,
  start: "di\nld sp, $dff0",
  base: id,
  puts: [[0, [0xc3, 0, 2]]],
});
const MOS_START = "sei\ncld\nldx #$ff\ntxs";

/** The program replaces a part of the console's probe, whose header is kept. `ram` is free for it to use. */
export const CONSOLES = {
  nes: {
    set: "6502",
    address: 0xc000,
    offset: 0x4010,
    start: MOS_START,
    puts: [[0x800a, vectors(0xc000, 3)]],
    ram: 0x300,
  },
  gb: { ...gameBoy("gb"), ram: 0xc000 },
  gbc: { ...gameBoy("gbc"), ram: 0xc000 },
  sms: { ...sega("sms"), ram: 0xc000 },
  gg: { ...sega("gg"), ram: 0xc000 },
  snes: {
    set: "65816",
    address: 0x8000,
    offset: 0,
    start: "sei\nclc\nxce\nrep #$10\nsep #$20\nldx #$1fff\ntxs",
    mode: { shortA: true, shortIndex: true, dataBank: 0, directPage: 0 },
    ram: 0x300,
  },
  genesis: {
    set: "68000",
    address: 0x200,
    offset: 0x200,
    start: "move #$2700, sr",
    puts: [[0, [0, 0xff, 0xf0, 0, 0, 0, 2, 0]]],
    ram: 0xff0000,
  },
  gba: {
    set: "arm",
    address: 0x08000200,
    offset: 0x200,
    start: "",
    mode: { thumb: false },
    puts: [[0, little(0xea00007e, 4)]],
    ram: 0x03000000,
    size: 0x50000,
  },
  pce: {
    set: "huc6280",
    address: 0xe000,
    offset: 0,
    start: `${MOS_START}\ncsh\nlda #$ff\ntam #1\nlda #$f8\ntam #2`,
    puts: [[0x1ff6, vectors(0xe000, 5)]],
    ram: 0x2300,
  },
  // The console ends a frame by itself if the program never does.
  atari2600: {
    set: "6502",
    address: 0xf000,
    offset: 0,
    start: MOS_START,
    blank: 0x1000,
    puts: [[0xffa, vectors(0xf000, 3)]],
    ram: 0x90,
  },
  atari7800: {
    set: "6502",
    address: 0xc000,
    offset: 0xc080,
    start: MOS_START,
    puts: [[0x1007a, vectors(0xc000, 3)]],
    ram: 0x1800,
  },
  lynx: {
    set: "65c02",
    address: 0x400,
    offset: 10,
    start: MOS_START,
    blank: 0x1000,
    puts: [[0, [0x80, 8, 4, 0, 0x10, 0, ...ascii("BS93")]]],
    ram: 0x3000,
  },
  c64: {
    set: "6502",
    address: 0x80d,
    offset: 14,
    start: MOS_START,
    blank: 0x1000,
    puts: [[0, [1, 8, 11, 8, 10, 0, 0x9e, ...ascii("2061"), 0, 0, 0]]],
    ram: 0x3000,
    frames: 300,
  },
};

const WAITS = { "68000": "bra", arm: "b", sm83: "jr", z80: "jr" };

/** `data` is bytes by label. `offsetOf` gives a label's place in the file. */
export async function romOf(id, source, data = {}) {
  const { set, address, offset, start, mode, blank, size = 0, puts = [] } = CONSOLES[id];
  const aligned = set === "arm" ? ".balign 4" : set === "68000" ? ".balign 2" : "";
  const tables = Object.entries(data).map(
    ([label, bytes]) => `${aligned}\n${label}: .byte ${[...bytes].join(", ")}`,
  );
  const text = [
    start,
    source,
    `wait: ${WAITS[set] ?? "jmp"} wait`,
    set === "arm" ? ".pool" : "",
    ...tables,
  ].join("\n");
  const { bytes, labels } = (await loadAssembler(set))(text, { address, mode });
  const base = blank ? new Uint8Array(blank) : probeRom(id);
  const rom = new Uint8Array(Math.max(size, base.length));
  rom.set(base);
  for (const [at, put] of [[offset, bytes], ...puts]) rom.set(put, at);
  return { rom, labels, offsetOf: (label) => labels[label] - address + offset };
}

const EXTENSIONS = { genesis: "gen", atari2600: "a26", atari7800: "a78", lynx: "o", c64: "prg" };

export async function started(tab, id, rom, session = "agent") {
  const call = tab.session(session);
  await tab.load(call, `${session}.${EXTENSIONS[id] ?? id}`, rom, { platform: id });
  await call("frame", { op: "step", frames: CONSOLES[id].frames ?? 8 });
  return call;
}

export async function bytesAt(call, place) {
  return [...Buffer.from((await call("memory", { op: "read", ...place })).hex, "hex")];
}

/** Reads a result's "0-3, 8". */
export function numbersIn(ranges) {
  return ranges.split(", ").flatMap((range) => {
    const [first, last = first] = range.split("-").map(Number);
    return Array.from({ length: last - first + 1 }, (_, at) => first + at);
  });
}
