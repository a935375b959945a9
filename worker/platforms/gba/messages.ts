/** A GBA game prints through mGBA's registers, through no$gba's, or with no$gba's `mov r12,r12`. GBATEK describes the last two. */

import { hexDigits } from "../../base/hex.ts";
import type { Bus } from "../../base/memory/bus.ts";
import { Print } from "../../cores/libretro/api.ts";
import type { Core } from "../../cores/libretro/core.ts";
import { cpuFields } from "../../cores/mgba/code.json";
import { fields } from "../../cores/mgba/layout.json";
import type { MessageChannels, Printer } from "../contract/messages.ts";
import { MESSAGE_SIGNATURE, Stopwatch, stringFrom, stringOn, wordOn } from "../shared/message-text.ts";
import { boardField } from "./board.ts";

/** These are offsets from the start of the I/O registers. */
const Port = {
  MGBA_FLAGS: 0xfff700,
  STRING: 0xfffa10,
  STRING_WITH_PARAMETERS: 0xfffa14,
  LINE_WITH_PARAMETERS: 0xfffa18,
  CHARACTER: 0xfffa1c,
} as const;
const Mgba = { SEND: 0x100, LEVEL: 0x07, LENGTH: 0x100 } as const;
const LEVELS = ["fatal", "error", "warn", "info", "debug"];
const NOCASH = "no$gba";
const VCOUNT = 0x06;
const CYCLES_A_FRAME = 280_896;
const ALIASES = new Map([
  ["sp", "r13"],
  ["lr", "r14"],
  ["pc", "r15"],
]);

const field = (core: Core, name: Parameters<typeof boardField>[1]) => core.heap.u32(boardField(core, name));
const register = (core: Core, number: number) => core.heap.u32(field(core, "cpu") + 4 * number);

/** The core's count wraps at 32 bits, and its count of frames says how often it has. */
function totalCycles(core: Core): number {
  const sinceEvent = core.heap.u32(field(core, "cpu") + cpuFields.ARMCore.cycles);
  const timing = boardField(core, "cpu") - fields.GBA.cpu + cpuFields.GBA.timing;
  const low = (core.heap.u32(timing + cpuFields.mTiming.masterCycles) + sinceEvent) >>> 0;
  return low + 2 ** 32 * Math.round((field(core, "frameCounter") * CYCLES_A_FRAME - low) / 2 ** 32);
}

/** Fills in no$gba's `%parameters%`. */
function expand(printer: Printer, text: string): string {
  const { core } = printer;
  return text.replace(/%(r1[0-5]|r\d|sp|lr|pc|scanline|frame|(?:total|last|zero)clks)%/gi, (_, written) => {
    const name = ALIASES.get(written.toLowerCase()) ?? written.toLowerCase();
    if (name === "scanline") return String(core.heap.u8(boardField(core, "io") + VCOUNT));
    if (name === "frame") return String(field(core, "frameCounter"));
    if (name.startsWith("r")) return hexDigits(register(core, Number(name.slice(1))), 8);
    const [now, stopwatch] = [totalCycles(core), new Stopwatch(printer)];
    if (name === "totalclks") return String(now);
    const lap = stopwatch.read(now) ?? now;
    stopwatch.start(now);
    return name === "lastclks" ? String(lap) : "";
  });
}

/** The core keeps the text, and whether the game has written $C0DE to enable the registers. */
function printMgba(printer: Printer, flags: number): void {
  const { core } = printer;
  if (!(flags & Mgba.SEND) || !core.heap.u8(boardField(core, "debug"))) return;
  const buffer = core.heap.span(boardField(core, "debugString"), Mgba.LENGTH);
  printer.write("mgba", `${stringFrom((at) => buffer[at])}\n`, LEVELS[flags & Mgba.LEVEL]);
}

function writePort(printer: Printer, port: number, value: number, size: number): void {
  if (port === Port.MGBA_FLAGS) printMgba(printer, value);
  // A word that is written here is also reported as its halves.
  else if (port === Port.CHARACTER) printer.write(NOCASH, size < 4 ? String.fromCharCode(value & 0xff) : "");
  else {
    const text = stringOn(printer.bus(), value >>> 0);
    printer.write(NOCASH, port === Port.STRING ? text : expand(printer, text));
    if (port === Port.LINE_WITH_PARAMETERS) printer.write(NOCASH, "\n");
  }
}

/** Returns how far past the pipeline a forward `b` at `address` leads, or undefined for any other instruction. */
function branchAt(bus: Bus, address: number, size: number): number | undefined {
  const low = wordOn(bus, address);
  if (size === 2) return (low & 0xfc00) === 0xe000 ? (low & 0x3ff) * 2 : undefined;
  return wordOn(bus, address + 2) === 0xea00 ? low * 4 : undefined;
}

/** The marker is followed by a `b` over the signature, a halfword of flags and the text. */
function printMarked(printer: Printer, size: number): void {
  const bus = printer.bus();
  // r15 is two instructions past the marker.
  const signature = register(printer.core, 15);
  const distance = branchAt(bus, signature - size, size);
  if (distance === undefined || wordOn(bus, signature) !== MESSAGE_SIGNATURE) return;
  const text = stringOn(bus, signature + 4, size + distance - 4);
  printer.write(NOCASH, `${expand(printer, text)}\n`);
}

export const messages: MessageChannels = (printer) => ({
  printed(kind, first, value, size) {
    if (kind === Print.MARKER) printMarked(printer, first);
    else writePort(printer, first, value, size);
  },
});
