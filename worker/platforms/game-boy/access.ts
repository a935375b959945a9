import { writeRegion } from "../../base/memory/bus.ts";
import { EXPOSED, slotsOf } from "../../cores/exposed.ts";
import { type Access, byBytes, byPorts, call, type Target, touches } from "../contract/access.ts";
import { Local } from "./instrumentation.ts";
import { CARTRIDGE_TYPE } from "./mapper.ts";
import { COMPUTED, WAVE_RAM } from "./memory.ts";
import { IO } from "./ports.ts";

const Slot = slotsOf(EXPOSED.gambatte);
/** A pointer to Gambatte's `CPU`, which starts with its `Memory`. */
const CPU = 1580256;
/** Offsets in the `CPU` object. `SRAM_WRITE_BANK` is null while a clock's register is in the bank's place. */
const Field = { SRAM_WRITE_BANK: 4784, LCD: 5560, CYCLES: 8304 } as const;
/** Offsets in `LCD` of `oamram`, and of the background's colours as it draws them, which the sprites' follow. */
const Lcd = { COLOURS: 0, OAM_SOURCE: 1936 } as const;
const [P1, LY, HRAM, IE] = [IO, 0xff44, 0xff80, 0xffff];

const cpuOf = ({ core }: Target) => core.heap.u32(CPU);
/** While the CPU runs, its count is in a local. */
const cyclesOf = (target: Target) =>
  target.stopped?.local(Local.CYCLES) ?? target.core.heap.u32(cpuOf(target) + Field.CYCLES);

const writePort = byBytes((target, address, value) =>
  call(target.core, Slot.nontrivial_write, cpuOf(target), address, value, cyclesOf(target)),
);

function isPort(target: Target, address: number): boolean {
  if (address < 0x8000) return address >= 0 && target.bus.region("rom").bytes[CARTRIDGE_TYPE] !== 0;
  if (address >= 0xa000 && address < 0xc000)
    return !target.bus.find(address) && target.core.heap.u32(cpuOf(target) + Field.SRAM_WRITE_BANK) === 0;
  return (
    address === IE || (address >= IO && address < HRAM && address !== LY && (address & ~0xf) !== WAVE_RAM)
  );
}

export const access: Access = {
  isPort,
  writePort,
  writers: {
    io: byPorts(writePort, (offset) => IO + offset),
    ie: byPorts(writePort, () => IE),
    // Not by the CPU's write, which the hardware blocks while it draws.
    oam(target, region, offset, bytes) {
      const lcd = cpuOf(target) + Field.LCD;
      call(target.core, Slot.oamChange, lcd, target.core.heap.u32(lcd + Lcd.OAM_SOURCE), cyclesOf(target));
      writeRegion(region, offset, bytes);
    },
    palette(target, region, offset, bytes) {
      const lcd = cpuOf(target) + Field.LCD;
      for (const [at, byte] of bytes.entries())
        call(
          target.core,
          Slot.doCgbColorChange,
          lcd,
          region.bytes.byteOffset,
          lcd + Lcd.COLOURS,
          offset + at,
          byte,
        );
    },
  },
  readNote(span) {
    const isStale =
      COMPUTED.some(({ start, end }) => touches(span, start - IO, end - IO)) || touches(span, P1 - IO);
    return span.region.name === "io" && isStale
      ? "P1, SB, SC, DIV, TIMA, IF, NR52, STAT, LY, BCPD and OCPD are stale here: the core works them out as the game reads them."
      : undefined;
  },
};
