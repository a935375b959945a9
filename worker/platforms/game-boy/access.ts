import { writeRegion } from "../../base/memory/bus.ts";
import { Slot } from "../../cores/gambatte/index.ts";
import { fields, processLocals } from "../../cores/gambatte/layout.json";
import { type Access, byBytes, byPorts, call, type Target, touches } from "../contract/access.ts";
import { CARTRIDGE_TYPE } from "./mapper.ts";
import { COMPUTED, cpuOf, lcdOf, WAVE_RAM } from "./memory.ts";
import { IO } from "./ports.ts";

const [P1, LY, HRAM, IE] = [IO, 0xff44, 0xff80, 0xffff];

/** While the CPU is running, its cycle count is in a WebAssembly local and not in the heap. */
const cyclesOf = (target: Target) =>
  target.stopped?.local(processLocals.cycleCounter) ??
  target.core.heap.u32(cpuOf(target.core) + fields.CPU.cycleCounter);

const writePort = byBytes((target, address, value) =>
  call(target.core, Slot.nontrivial_write, cpuOf(target.core), address, value, cyclesOf(target)),
);

function isPort(target: Target, address: number): boolean {
  if (address < 0x8000) return address >= 0 && target.bus.region("rom").bytes[CARTRIDGE_TYPE] !== 0;
  // The pointer is null while a clock register is mapped in place of a RAM bank.
  if (address >= 0xa000 && address < 0xc000)
    return (
      !target.bus.find(address) &&
      target.core.heap.u32(cpuOf(target.core) + fields.MemPtrs.wsrambankptr) === 0
    );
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
    // This avoids the CPU's write handler, because the hardware blocks that while it draws.
    oam(target, region, offset, bytes) {
      const lcd = lcdOf(target.core);
      call(target.core, Slot.oamChange, lcd, target.core.heap.u32(lcd + fields.LCD.oamram), cyclesOf(target));
      writeRegion(region, offset, bytes);
    },
    palette(target, region, offset, bytes) {
      const lcd = lcdOf(target.core);
      for (const [at, byte] of bytes.entries())
        call(target.core, Slot.doCgbColorChange, lcd, region.bytes.byteOffset, lcd, offset + at, byte);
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
