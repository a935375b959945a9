import { dollars } from "../../base/hex.ts";
import { statics } from "../../cores/handy/layout.json";
import type { BootedCore, Quirks } from "../contract/quirks.ts";
import { isLnx } from "./formats.ts";

/** The values of `lynx_rot` and `lynx_rotation_pending` that make the core follow the header. */
const [AS_THE_HEADER_SAYS, PENDING] = [255, 1];
/** This byte of an LNX header is 1 for left, and 2 for right. */
const HEADER_ROTATION = 58;
/** The line and frame timers count down from these reload values through 0, in microseconds and in lines. */
const [LINE_BACKUP, FRAME_BACKUP] = [0xfd00, 0xfd08];
/** The usual settings give 50, 59.9 and 75 Hz. */
const Hertz = { LEAST: 40, MOST: 90, TOLERANCE: 1 } as const;
const ILLEGAL_OPCODE = /Illegal opcode \((\w+)\) at PC=\$(\w+)/;
/** The mnemonics by the opcode's low four bits, and then by its top bit. */
const BIT_INSTRUCTIONS: Record<number, string[]> = { 7: ["rmb", "smb"], 15: ["bbr", "bbs"] };

function hearLog({ tell }: BootedCore, line: string): void {
  const [, opcode = 0, next] = ILLEGAL_OPCODE.exec(line)?.map((hex) => Number.parseInt(hex, 16)) ?? [];
  const name = BIT_INSTRUCTIONS[opcode & 15]?.[opcode >> 7];
  // The other undefined opcodes do nothing on the console either.
  if (next === undefined || !name) return;
  const instruction = { pc: (next - 1) & 0xffff, text: `${name}${(opcode >> 4) & 7}` };
  const message = `The core lacks "${instruction.text}", at ${dollars(instruction.pc, 4)}. It skipped the opcode and ran the operands as code, so from here the game may not run as on a console.`;
  tell({ kind: "missingOpcode", nature: "fault", message, instruction });
}

function lagWarning({ core, bus }: BootedCore): string | undefined {
  const shown = bus();
  if (shown.find(LINE_BACKUP)?.region.kind !== "registers") return undefined;
  const hertz = 1e6 / (shown.readByte(LINE_BACKUP) + 1) / (shown.readByte(FRAME_BACKUP) + 1);
  const { fps } = core.environment.reported;
  if (hertz < Hertz.LEAST || hertz > Hertz.MOST || Math.abs(hertz - fps) < Hertz.TOLERANCE) return undefined;
  const rate = Math.round(hertz);
  return `The game's display runs at ${rate} Hz and a frame is 1/${fps} s, so some frames hold ${hertz < fps ? "no vblank and count as lag" : "two vblanks and hide lag"}. Core option handy_refresh_rate sets a frame's length.`;
}

export const quirks: Quirks = {
  options: { romtab_upright: ["on its side", "turned"] },
  defaults: (rom, given) =>
    isLnx(rom) && [1, 2].includes(rom[HEADER_ROTATION] ?? 0) && given.handy_rot === undefined
      ? { romtab_upright: "turned" }
      : undefined,
  attach: (booted) => ({
    powerOn() {
      if (booted.options.romtab_upright !== "turned") return [];
      booted.core.heap.bytes[statics.lynx_rot] = AS_THE_HEADER_SAYS;
      booted.core.heap.setU32(statics.lynx_rotation_pending, PENDING);
      return [
        'It is held upright, so the picture and the directions are turned with it. Core option handy_rot "None" gives the game\'s own coordinates.',
      ];
    },
    logged: (line) => hearLog(booted, line),
    lagWarning: () => lagWarning(booted),
  }),
};
