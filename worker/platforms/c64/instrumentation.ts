import type { Instrumentation, PortSite, Register } from "../../cores/instrumentation/description.ts";
import { and, inHeap, inPage, local } from "../../cores/instrumentation/expressions.ts";
import { namePorts } from "../../cores/instrumentation/port-names.ts";
import { cpuStatics, functions, locals, sites } from "../../cores/vice-x64/code.json";
import { statics } from "../../cores/vice-x64/layout.json";
import { nmiOrIrq } from "../shared/interrupt-vectors.ts";
import { addressMap } from "./address-map.ts";
import { beamOf, clock } from "./clock.ts";
import { flow } from "./flow.ts";
import { ADDRESS_SIZE } from "./prg.ts";

const Flag = { Z: 0x02, UNUSED: 0x20, N: 0x80 } as const;

const READERS = [functions.ram_read, functions.zero_read, functions.colorram_read, ...functions.romReaders];
const WRITERS = [
  functions.ram_store,
  functions.zero_store,
  functions.ram_hi_store,
  functions.colorram_store,
  ...functions.vicBankWriters,
  ...functions.cartridgeRamWriters,
];

/** A handler runs only while what it handles is banked in. */
const handler = (on: "read" | "write", entry: number, addressMask = 0xffff): PortSite => ({
  on,
  size: 1,
  entry,
  address: and(local(0), addressMask),
  ...(on === "write" && { value: local(1) }),
});

const pc: Register = {
  bits: 16,
  read: ({ heap }) => heap.getUint16(statics.reg_pc, true),
  write(cpu, value) {
    cpu.heap.setUint32(statics.reg_pc, value, true);
    // Below this limit, opcodes are fetched straight from the memory that the last jump went to.
    cpu.heap.setUint32(cpuStatics.bank_limit, 0, true);
    cpu.setLocal(locals.maincpu_mainloop.pc, value);
  },
};

/** The core stores the N and Z flags separately from the others. */
const p: Register = {
  bits: 8,
  read: ({ heap }) =>
    heap.getUint8(cpuStatics.reg_p) |
    (heap.getUint8(cpuStatics.flag_n) & Flag.N) |
    (heap.getUint8(cpuStatics.flag_z) ? 0 : Flag.Z) |
    Flag.UNUSED,
  write({ heap }, value) {
    heap.setUint8(cpuStatics.reg_p, value & ~(Flag.N | Flag.Z));
    heap.setUint8(cpuStatics.flag_n, value);
    // This holds the last result, so zero means that Z is set.
    heap.setUint8(cpuStatics.flag_z, value & Flag.Z ? 0 : 1);
  },
};

/** The VIC-II repeats every 64 bytes, the SID every 32, and each CIA every 16. */
function homeOfPort(address: number): number {
  if (address >= 0xd000 && address < 0xd400) return address & 0xd03f;
  if (address >= 0xd400 && address < 0xd800) return address & 0xd41f;
  return address >= 0xdc00 && address < 0xde00 ? address & 0xdd0f : address;
}

/** The lines of border above the screen, by the height of the core's picture: PAL's, and then NTSC's. */
const TOP_BORDERS: Record<number, number> = { 272: 35, 247: 23 };

const CIA = "PRA PRB DDRA DDRB TALO TAHI TBLO TBHI TOD10 TODSEC TODMIN TODHR SDR ICR CRA CRB";
const VOICE = "FRELO FREHI PWLO PWHI VCREG ATDCY SUREL";
const SPRITES = [0, 1, 2, 3, 4, 5, 6, 7];

export const instrumentation: Instrumentation = {
  instructionSet: "6502",
  flow,
  // The site is where VICE records the instruction's address, just before it fetches the opcode.
  instructions: [
    {
      at: sites.maincpu_mainloop.fetch,
      pc: and(local(locals.maincpu_mainloop.pc), 0xffff),
      locals: [locals.maincpu_mainloop.pc],
    },
  ],
  registers: {
    pc,
    a: inHeap(8, cpuStatics.reg_a),
    x: inHeap(8, cpuStatics.reg_x),
    y: inHeap(8, cpuStatics.reg_y),
    sp: inPage(0x100, inHeap(8, cpuStatics.reg_sp)),
    p,
    raster: { bits: 16, read: ({ heap }) => beamOf(heap).scanline },
  },
  clock,
  stores: [...WRITERS, ...functions.loaders],
  loads: READERS,
  ports: [
    // The cartridge's handlers read the core's own copy of it, which is in no region.
    ...[...functions.ioReaders, ...functions.cartridgeReaders].map((entry) => handler("read", entry)),
    ...functions.ioWriters.map((entry) => handler("write", entry)),
    // The processor port is at the start of the zero page.
    handler("write", functions.zero_store, 0xff),
  ],
  // The sites run only while their hardware is banked in, so this only has to exclude the rest of the zero page.
  isPort: (address, on) => (on === "read" ? address >= 0x8000 : address < 2 || address >> 12 === 0xd),
  homeOfPort,
  // The loaders are autostart and the KERNAL's tape traps.
  masters: [
    {
      name: "the core's loader",
      functions: functions.loaders,
      sites: [sites.maincpu_mainloop.autostart],
      starts: [],
    },
  ],
  hasDummyReads: true,
  blindSpots: [
    {
      on: ["read"],
      covers: ({ region }) => ["ram", "colour", "characters"].includes(region?.name ?? ""),
      note: "Reads by the VIC-II are not seen.",
    },
  ],
  bankKey: ({ heap }) =>
    heap.getUint8(statics.mem_config) |
    (heap.getUint8(statics.roml_bank) << 8) |
    (heap.getUint8(statics.easyflash_register_00) << 16),
  romReads: {
    loads: [functions.ram_read],
    ports: functions.cartridgeReaders.map((entry) => handler("read", entry)),
    blindSpots: (bus, chips) => [
      chips.length > 0
        ? "What the VIC-II reads from a cartridge in Ultimax mode is not seen."
        : addressMap(bus.region("rom").bytes).addressOf(ADDRESS_SIZE) === undefined
          ? "What is read from a disk or a tape is not seen."
          : "The program is in RAM, where the VIC-II's reads of it and all writes to it are not seen.",
    ],
  },
  portNames: namePorts(
    {
      0: "D6510 R6510",
      53248: SPRITES.map((sprite) => `SP${sprite}X SP${sprite}Y`).join(" "),
      53264:
        "MSIGX SCROLY RASTER LPENX LPENY SPENA SCROLX YXPAND VMCSB VICIRQ IRQMSK SPBGPR SPMC XXPAND SPSPCL SPBGCL",
      53280: `EXTCOL BGCOL0 BGCOL1 BGCOL2 BGCOL3 SPMC0 SPMC1 ${SPRITES.map((sprite) => `SP${sprite}COL`).join(" ")}`,
      54272: [1, 2, 3].map((voice) => VOICE.replace(/\w+/g, `$&${voice}`)).join(" "),
      54293: "CUTLO CUTHI RESON SIGVOL POTX POTY RANDOM ENV3",
      56320: CIA.replace(/\w+/g, "CIA1_$&"),
      56576: CIA.replace(/\w+/g, "CIA2_$&"),
    },
    1,
  ),
  nameInterrupt: nmiOrIrq,
  placePicture(_core, { scanlines: [top], dots: [left, right] }, { width, height }) {
    const [above, beside] = [TOP_BORDERS[height] ?? (height - 200) >> 1, Math.round((width - 320) / 16)];
    return { scanlines: [top - above, top - above + height - 1], dots: [left - beside, right + beside] };
  },
  limitations: [
    "Reads by the VIC-II are not seen, and the disk drive's CPU cannot be debugged.",
    "Some of what the core itself puts in RAM, as it does to start a program, is not seen.",
  ],
};
