import type { Instrumentation, PortSite } from "../../cores/instrumentation/description.ts";
import { and, inHeap, inPage, local, u8, u16 } from "../../cores/instrumentation/expressions.ts";
import { equal, NO_PORT, portUnless } from "../../cores/instrumentation/port-filter.ts";
import { namePorts } from "../../cores/instrumentation/port-names.ts";
import { cpuStatics } from "../../cores/prosystem/code.json";
import { statics } from "../../cores/prosystem/layout.json";

/** memory_Write, pokey_SetRegister and tia_SetRegister. */
const WRITERS = [577, 777, 904];
const [INTIM, TIMINT] = [0x284, 0x285];
const ADDRESS = local(0);

const read = (at: number, expect: string, value: number[]): PortSite => ({
  on: "read",
  size: 1,
  at,
  expect,
  address: ADDRESS,
  value,
});
/** The cartridge's RAM and its POKEY are both at $4000, but the core counts the POKEY as ROM. */
const isCartridgeRam = and(equal(and(ADDRESS, 0xc000), 0x4000), equal(u8(ADDRESS, cpuStatics.memory_rom), 0));
const palette = (number: number) => `P${number}C1 P${number}C2 P${number}C3`;

export const instrumentation: Instrumentation = {
  instructionSet: "6502",
  // The start of sally_ExecuteInstruction.
  instructions: [{ at: 0x158ce8, expect: "41d698d200", pc: u16(cpuStatics.sally_pc) }],
  registers: {
    pc: inHeap(16, cpuStatics.sally_pc),
    a: inHeap(8, cpuStatics.sally_a),
    x: inHeap(8, cpuStatics.sally_x),
    y: inHeap(8, cpuStatics.sally_y),
    sp: inPage(0x100, inHeap(8, cpuStatics.sally_s)),
    p: inHeap(8, cpuStatics.sally_p),
  },
  stores: WRITERS.map((index) => [index, index]),
  // The core reads copies of the ROM and of mirrored RAM, so every read counts as a port's.
  loads: [],
  ports: [
    // The start of memory_Write.
    {
      on: "write",
      size: 1,
      at: 0x58b9f,
      expect: "2000",
      address: portUnless(isCartridgeRam, ADDRESS),
      value: local(1),
    },
    // The cases of memory_Read: the timer, its flag, and the rest.
    read(0x4a116, "41e597c000", u8(cpuStatics.memory_ram + INTIM)),
    read(0x4a137, "41e597c000", and(u8(cpuStatics.memory_ram + TIMINT), 0x7f)),
    read(0x4a1cb, "2000", u8(ADDRESS, cpuStatics.memory_ram)),
  ],
  isPort: (address, on) =>
    on === "read" ||
    address < 0x40 ||
    (address >= 0x280 && address < 0x300) ||
    (address >= 0x4000 && address !== NO_PORT),
  // With a Souper cartridge, MARIA reads through the CPU's handler.
  hasDummyReads: true,
  blindSpots: [
    {
      on: ["read"],
      covers: ({ region }) => region?.kind === "ram" || region?.kind === "rom",
      note: "Reads by MARIA, of display lists and graphics, are not seen.",
    },
    {
      on: ["read"],
      covers: ({ region }) => region?.name === "souper",
      note: "Reads of a Souper cartridge's RAM are not seen.",
    },
  ],
  bankKey: ({ heap }) => heap.getUint8(statics.cartridge_bank),
  portNames: namePorts(
    {
      1: "INPTCTRL",
      8: "INPT0 INPT1 INPT2 INPT3 INPT4 INPT5",
      21: "AUDC0 AUDC1 AUDF0 AUDF1 AUDV0 AUDV1",
      32: "BACKGRND WSYNC MSTAT DPPH DPPL CHARBASE OFFSET CTRL"
        .split(" ")
        .map((name, at) => `${name} ${palette(at)}`)
        .join(" "),
      640: "SWCHA CTLSWA SWCHB CTLSWB INTIM TIMINT",
      660: "TIM1T TIM8T TIM64T T1024T",
    },
    1,
  ),
  limitations: [
    "A bank is 16 KB of ROM.",
    "Reads by MARIA are not seen, nor are reads of a Souper cartridge's RAM.",
  ],
};
