import type { Instrumentation, PortSite } from "../../cores/instrumentation/description.ts";
import { and, equal, inHeap, inPage, local, u8, u16 } from "../../cores/instrumentation/expressions.ts";
import { NO_PORT, portUnless } from "../../cores/instrumentation/port-filter.ts";
import { namePorts } from "../../cores/instrumentation/port-names.ts";
import { cpuStatics, functions, mariaStatics, sites } from "../../cores/prosystem/code.json";
import { statics } from "../../cores/prosystem/layout.json";
import { nmiOrIrq } from "../shared/interrupt-vectors.ts";
import { clock } from "./clock.ts";
import { flow } from "./flow.ts";

const [INTIM, TIMINT] = [0x284, 0x285];
const ADDRESS = local(0);

const read = (at: number, value: number[]): PortSite => ({
  on: "read",
  size: 1,
  at,
  address: ADDRESS,
  value,
});
/** The cartridge's RAM and its POKEY are both at $4000, but the core counts the POKEY as ROM. */
const isCartridgeRam = and(equal(and(ADDRESS, 0xc000), 0x4000), equal(u8(ADDRESS, cpuStatics.memory_rom), 0));
const palette = (number: number) => `P${number}C1 P${number}C2 P${number}C3`;

const MARIA = [functions.maria_ReadByte, functions.maria_StoreGraphic];

/** With holey DMA, MARIA fetches no graphics from every other 2 or 4 KB above $8000. The core reads them all the same. */
function isInHole(heap: DataView, pointer: number): boolean {
  const { maria_pp, maria_h08, maria_h16 } = mariaStatics;
  const address = pointer - cpuStatics.memory_ram;
  const holes = (heap.getUint8(maria_h16) ? 0x1000 : 0) | (heap.getUint8(maria_h08) ? 0x800 : 0);
  return address === heap.getUint16(maria_pp, true) && address > 0x8000 && (address & holes) !== 0;
}

export const instrumentation: Instrumentation = {
  instructionSet: "6502",
  flow,
  instructions: [{ at: sites.sally_ExecuteInstruction, pc: u16(cpuStatics.sally_pc) }],
  registers: {
    pc: inHeap(16, cpuStatics.sally_pc),
    a: inHeap(8, cpuStatics.sally_a),
    x: inHeap(8, cpuStatics.sally_x),
    y: inHeap(8, cpuStatics.sally_y),
    sp: inPage(0x100, inHeap(8, cpuStatics.sally_s)),
    p: inHeap(8, cpuStatics.sally_p),
  },
  clock,
  stores: [functions.memory_Write, functions.pokey_SetRegister, functions.tia_SetRegister],
  // The core reads from copies of the ROM and of mirrored RAM, so every read is watched as a port access.
  loads: [],
  ports: [
    {
      on: "write",
      size: 1,
      at: sites.memory_Write.start,
      address: portUnless(isCartridgeRam, ADDRESS),
      value: local(1),
    },
    read(sites.memory_Read.INTIM, u8(cpuStatics.memory_ram + INTIM)),
    read(sites.memory_Read.INTFLG, and(u8(cpuStatics.memory_ram + TIMINT), 0x7f)),
    read(sites.memory_Read.other, u8(ADDRESS, cpuStatics.memory_ram)),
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
  romReads: {
    loads: [functions.memory_Read, ...MARIA],
    masters: [{ name: "MARIA", functions: MARIA, starts: [], draws: true }],
    busImage: { pointer: cpuStatics.memory_ram, rom: [0x4000, 0xffff], bank: u8(statics.cartridge_bank) },
    isDiscarded: isInHole,
    blindSpots: (bus) => [
      bus.regions.some(({ name }) => name === "souper") &&
        "What MARIA reads from a Souper cartridge's graphics banks is not seen.",
    ],
  },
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
  nameInterrupt: nmiOrIrq,
  limitations: [
    "A bank is 16 KB of ROM.",
    "Reads by MARIA are not seen, nor are reads of a Souper cartridge's RAM.",
  ],
};
