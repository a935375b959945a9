import type {
  Instrumentation,
  PortSite,
  Register,
  Stopped,
} from "../../cores/instrumentation/description.ts";
import { and, inHeap, inPage, local } from "../../cores/instrumentation/expressions.ts";
import { namePorts } from "../../cores/instrumentation/port-names.ts";
import { BANK, EASYFLASH_BANK } from "./cartridge.ts";
import { BANKING } from "./memory.ts";

/** The statics of VICE's `maincpu_mainloop`, which runs one instruction a call. P holds neither N nor Z. */
const Cpu = {
  PC: 5160176,
  A: 5160192,
  X: 5160193,
  Y: 5160194,
  P: 5160195,
  S: 5160196,
  N: 5160197,
  Z: 5160198,
} as const;
const PC_LOCAL = 0;
/** `bank_limit`: below it, opcodes are fetched straight from the memory that the last jump went to. */
const FETCH_LIMIT = 5160188;
const Flag = { Z: 0x02, UNUSED: 0x20, N: 0x80 } as const;
/** `maincpu_clk`, which has 64 bits, and the VIC-II's `cycles_per_line` and `screen_height`. */
const Beam = { CLOCK: 5160136, CYCLES: 27746572, LINES: 27746536 } as const;

// The starts of VICE's handlers, which run only while what they handle is banked in.
/** Those of $D000-$D7FF and $DC00-$DFFF, a page each. */
const IO_READS = [
  0x2d55c8, 0x2d51cb, 0x2d4dce, 0x2d49d1, 0x2d45d4, 0x2d41d7, 0x2d3dda, 0x2d39dd, 0x2d6ddc, 0x2d35e0,
  0x2d31e3, 0x2d2cf7,
];
const IO_WRITES = [
  0x2d53c2, 0x2d4fc5, 0x2d4bc8, 0x2d47cb, 0x2d43ce, 0x2d3fd1, 0x2d3bd4, 0x2d37d7, 0x2d6e9e, 0x2d33da,
  0x2d2fdd, 0x2d2af1,
];
/** `roml_read`, `romh_read` and the two of Ultimax ROMH. They read the core's own copy of the cartridge. */
const CARTRIDGE_READS = [0x4046ee, 0x401991, 0x403d7c, 0x2bb0fe];
/** `zero_store`, for the processor port. */
const ZERO_PAGE_WRITE = 0x40b428;

/** `ram_read`, `zero_read`, and the handlers of colour RAM and the three ROMs. */
const READERS = [5118, 5121, 5115, 5100, 5101, 5119];
const WRITERS = [
  // `ram_store`, `zero_store`, `ram_hi_store` and colour RAM.
  5117, 5120, 2779, 5116,
  // The VIC-II's bank.
  1315, 1914, 2507,
  // RAM under a cartridge.
  2009, 4978, 4979, 4980, 4982, 4984,
];
/** Autostart and the KERNAL's tape traps. */
const LOADERS = [1685, 2773, 2777, 2778, 3922, 3923];

const alone = (index: number): [number, number] => [index, index];
const handler = (on: "read" | "write", at: number, addressMask = 0xffff): PortSite => ({
  on,
  size: 1,
  at,
  expect: "4100410246",
  address: and(local(0), addressMask),
  ...(on === "write" && { value: local(1) }),
});

const pc: Register = {
  bits: 16,
  read: ({ heap }) => heap.getUint16(Cpu.PC, true),
  write(cpu, value) {
    cpu.heap.setUint32(Cpu.PC, value, true);
    cpu.heap.setUint32(FETCH_LIMIT, 0, true);
    cpu.setLocal(PC_LOCAL, value);
  },
};

const p: Register = {
  bits: 8,
  read: ({ heap }) =>
    heap.getUint8(Cpu.P) |
    (heap.getUint8(Cpu.N) & Flag.N) |
    (heap.getUint8(Cpu.Z) ? 0 : Flag.Z) |
    Flag.UNUSED,
  write({ heap }, value) {
    heap.setUint8(Cpu.P, value & ~(Flag.N | Flag.Z));
    heap.setUint8(Cpu.N, value);
    // The last result, so zero means that Z is set.
    heap.setUint8(Cpu.Z, value & Flag.Z ? 0 : 1);
  },
};

function rasterLine({ heap }: Stopped): number {
  const clock = heap.getUint32(Beam.CLOCK, true) + heap.getUint32(Beam.CLOCK + 4, true) * 2 ** 32;
  return Math.floor(clock / heap.getUint32(Beam.CYCLES, true)) % heap.getUint32(Beam.LINES, true);
}

/** The VIC-II repeats every 64 bytes, the SID every 32, and each CIA every 16. */
function homeOfPort(address: number): number {
  if (address >= 0xd000 && address < 0xd400) return address & 0xd03f;
  if (address >= 0xd400 && address < 0xd800) return address & 0xd41f;
  return address >= 0xdc00 && address < 0xde00 ? address & 0xdd0f : address;
}

const CIA = "PRA PRB DDRA DDRB TALO TAHI TBLO TBHI TOD10 TODSEC TODMIN TODHR SDR ICR CRA CRB";
const VOICE = "FRELO FREHI PWLO PWHI VCREG ATDCY SUREL";
const SPRITES = [0, 1, 2, 3, 4, 5, 6, 7];

export const instrumentation: Instrumentation = {
  instructionSet: "6502",
  // Where it notes the instruction's address, just before it fetches the opcode.
  instructions: [
    { at: 0x141caa, expect: "4190faba02", pc: and(local(PC_LOCAL), 0xffff), locals: [PC_LOCAL] },
  ],
  registers: {
    pc,
    a: inHeap(8, Cpu.A),
    x: inHeap(8, Cpu.X),
    y: inHeap(8, Cpu.Y),
    sp: inPage(0x100, inHeap(8, Cpu.S)),
    p,
    raster: { bits: 16, read: rasterLine },
  },
  stores: [...WRITERS, ...LOADERS].map(alone),
  loads: READERS.map(alone),
  ports: [
    ...[...IO_READS, ...CARTRIDGE_READS].map((at) => handler("read", at)),
    ...IO_WRITES.map((at) => handler("write", at)),
    handler("write", ZERO_PAGE_WRITE, 0xff),
  ],
  // The sites know the banking, so this only has to leave out the rest of the zero page.
  isPort: (address, on) => (on === "read" ? address >= 0x8000 : address < 2 || address >> 12 === 0xd),
  homeOfPort,
  masters: [{ name: "the core's loader", functions: LOADERS, starts: [] }],
  hasDummyReads: true,
  blindSpots: [
    {
      on: ["read"],
      covers: ({ region }) => ["ram", "colour", "characters"].includes(region?.name ?? ""),
      note: "Reads by the VIC-II are not seen.",
    },
  ],
  bankKey: ({ heap }) =>
    heap.getUint8(BANKING) | (heap.getUint8(BANK) << 8) | (heap.getUint8(EASYFLASH_BANK) << 16),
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
  limitations: [
    "Reads by the VIC-II are not seen, and the disk drive's CPU cannot be debugged.",
    "Some of what the core itself puts in RAM, as it does to start a program, is not seen.",
  ],
};
