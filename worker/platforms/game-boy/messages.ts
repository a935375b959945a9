/** A Game Boy game prints with `ld d,d`, or through the serial port as blargg's tests do. */

import type { Bus } from "../../base/memory/bus.ts";
import { locals } from "../../cores/gambatte/code.json";
import { fields } from "../../cores/gambatte/layout.json";
import { Print } from "../../cores/libretro/api.ts";
import type { MessageChannels, Printer } from "../contract/messages.ts";
import { flagNames, printMarked, withHalves } from "../shared/marked-message.ts";
import { Stopwatch, stoppedAtTap } from "../shared/message-text.ts";
import { clock } from "./clock.ts";
import { BANK_SIZE } from "./header.ts";
import { instrumentation } from "./instrumentation.ts";
import { cpuOf, lcdOf } from "./memory.ts";

/** The offset of SB from the start of OAM, where the core's array of registers begins. */
const SB = 0x101;
/** With both of these bits of SC, the console sends on its own clock. Without the second, it waits for a partner. */
const SEND_NOW = 0x81;
const LY = 0xff44;
/** This is a bit of the core's `intFlags`. */
const IME = 0x01;
const Flag = { ZERO: 0x80, CARRY: 0x10 } as const;
/** Gambatte takes this much off its count of cycles whenever that passes 2 ** 31. */
const COUNTER_PERIOD = 2 ** 31 - 0x8000;
/** BGB's unit of time is two dots, which is one `nop` at double speed. */
const DOTS_A_CLOCK = 2;

function bankAt(bus: Bus, address: number, size: number): number | undefined {
  const found = bus.find(address);
  return found && Math.floor(found.offset / size);
}

function printAt(printer: Printer, next: number, a: number, cycles: number): void {
  const { core } = printer;
  printMarked(printer, next, (bus) => {
    const cpu = stoppedAtTap(core, { 0: cpuOf(core), [locals.process.a]: a });
    const read = (name: string) => instrumentation.registers[name]?.read(cpu) ?? 0;
    const pair = (high: string, low: string) => (read(high) << 8) | read(low);
    const shape = clock.shape(cpu.heap);
    const beam = clock.followBeam(cpu.heap)(cpu.heap, cycles);
    const cyclesADot = cpu.heap.getUint16(lcdOf(core) + fields.LCD.lyCounter.lineTime, true) / shape.dots;
    const inClocks = (count?: number) => count && Math.floor(count / cyclesADot / DOTS_A_CLOCK);
    const stopwatch = new Stopwatch(printer, COUNTER_PERIOD);
    const sramBank = () => bankAt(bus, 0xa000, 0x2000);
    const linesToVblank = (from: number) =>
      ((shape.vblank - from - 1 + shape.scanlines) % shape.scanlines) + 1;
    return {
      registers: withHalves({
        af: pair("a", "f"),
        bc: pair("b", "c"),
        de: pair("d", "e"),
        hl: pair("h", "l"),
        sp: read("sp"),
        pc: next - 1,
      }),
      variables: {
        ...flagNames(read("f") & Flag.ZERO, read("f") & Flag.CARRY),
        ime: () => core.heap.u8(cpuOf(core) + fields.Memory.intFlags) & IME,
        scanline: () => beam?.scanline ?? 0,
        rombank: () => bankAt(bus, BANK_SIZE, BANK_SIZE),
        srambank: sramBank,
        xrambank: sramBank,
        wrambank: () => bankAt(bus, 0xd000, 0x1000),
        vrambank: () => bankAt(bus, 0x8000, 0x2000),
        totalclks: () => inClocks(cycles),
        lastclks: () => inClocks(stopwatch.read(cycles)),
        clks2vblank: () =>
          beam && Math.floor((linesToVblank(beam.scanline) * shape.dots - beam.dot) / DOTS_A_CLOCK),
      },
      readPort: (address) => (address === LY ? (beam?.scanline ?? 0) : undefined),
      zeroClocks: () => stopwatch.start(cycles),
    };
  });
}

/** A game that talks to a link cable sends any bytes, so only ASCII counts as text. */
function sendSerial(printer: Printer, control: number): void {
  const { core } = printer;
  const byte = core.heap.u8(cpuOf(core) + fields.Memory.ioamhram + SB);
  if ((control & SEND_NOW) === SEND_NOW && byte < 0x80) printer.write("serial", String.fromCharCode(byte));
}

export const messages: MessageChannels = (printer) => ({
  printed(kind, first, second, cycles) {
    if (kind === Print.MARKER) printAt(printer, first & 0xffff, second, cycles >>> 0);
    else sendSerial(printer, second);
  },
});
