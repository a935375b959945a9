import type { Bus } from "../../base/memory/bus.ts";
import type { Instrumentation, PortSite, Stopped } from "../../cores/instrumentation/description.ts";
import { and, local, u32 } from "../../cores/instrumentation/expressions.ts";
import { cpuStatics, functions, sites } from "../../cores/snes9x/code.json";
import { statics } from "../../cores/snes9x/layout.json";
import { byVector } from "../shared/interrupt-vectors.ts";
import { clock } from "./clock.ts";
import { flow } from "./flow.ts";
import { CARTRIDGE_TYPE, hasCoprocessor } from "./header.ts";
import { mapEntry } from "./heap.ts";
import { portNames } from "./ports.ts";
import { mode, registers } from "./registers.ts";

/** The ports to OAM, VRAM, CGRAM and work RAM, which the core's DMA bypasses. */
const DATA_PORTS = [0x2104, 0x2118, 0x2119, 0x2122, 0x2180];

/** The start of each window that the SA-1, the S-DD1 or the SPC7110 can switch. */
const SWITCHED = [0x008000, 0x208000, 0x808000, 0xa08000, 0xc00000, 0xd00000, 0xe00000, 0xf00000].map(
  mapEntry,
);

const [MDMAEN, HDMAEN] = [0x420b, 0x420c];
/** Each of those two registers has a bit for each channel. */
const enables = (register: number) => (port: number, channels: number) => port === register && channels !== 0;

const reader = (entry: number): PortSite => ({ entry, on: "read", size: 1, address: local(0) });
const writer = (entry: number): PortSite => ({
  entry,
  on: "write",
  size: 1,
  address: local(1),
  value: local(0),
});

/** The registers are in banks $00-$3F and $80-$BF, and the sound CPU's four ports repeat. */
function homeOfPort(address: number): number {
  const inBank = address & 0xffff;
  if (address & 0x400000 || inBank < 0x2000 || inBank >= 0x6000) return address;
  return inBank >= 0x2140 && inBank < 0x2180 ? inBank & 0x2143 : inBank;
}

/** The top half of the header's cartridge type. `CUSTOM` takes in the Cx4 and the SPC7110. */
const Coprocessor = { SUPER_FX: 1, SA1: 3, SDD1: 4, CUSTOM: 15 } as const;

function hasOneOf(bus: Bus, coprocessors: number[]): boolean {
  const type = bus.find(CARTRIDGE_TYPE) ? bus.readByte(CARTRIDGE_TYPE) : 0;
  return hasCoprocessor(type) && coprocessors.includes(type >> 4);
}

/** These two run the game's own code. */
const hasSecondCpu = (bus: Bus) => hasOneOf(bus, [Coprocessor.SUPER_FX, Coprocessor.SA1]);
const hasReadingChip = (bus: Bus) => hasOneOf(bus, Object.values(Coprocessor));

function bankKey({ heap }: Stopped): number {
  let key = 0;
  for (const entry of SWITCHED) key = (Math.imul(key, 31) + (heap.getInt32(entry, true) >> 15)) | 0;
  return key;
}

export const instrumentation: Instrumentation = {
  instructionSet: "65816",
  flow,
  // In S9xMainLoop, where it loads the base from which to fetch the opcode.
  instructions: [{ at: sites.S9xMainLoop.fetch, pc: and(u32(cpuStatics.Registers.PC), 0xffffff) }],
  registers,
  clock,
  mode,
  stores: [
    functions.S9xSetByte,
    functions.S9xSetWord,
    functions.S9xSetPPU,
    functions.S9xDoDMA,
    functions.S9xSetCPU,
  ],
  // HDMA is inlined in `S9xDoHEventProcessing`.
  loads: [functions.S9xGetByte, functions.S9xGetWord, functions.S9xDoDMA, functions.S9xDoHEventProcessing],
  comparisons: { functions: [functions.S9xSetPPU, functions.S9xDoDMA], regions: ["palette", "oam"] },
  ports: [
    writer(functions.S9xSetPPU),
    writer(functions.S9xSetCPU),
    reader(functions.S9xGetPPU),
    reader(functions.S9xGetCPU),
  ],
  // The SA-1's RAM lies between these two ranges.
  isPort: (address) => (address >= 0x2000 && address < 0x3000) || (address >= 0x4000 && address < 0x5000),
  homeOfPort,
  masters: [
    {
      name: "HDMA",
      isActive: (heap) => heap.getUint8(cpuStatics.CPU.InHDMA) !== 0,
      starts: [],
      isStartedBy: enables(HDMAEN),
    },
    { name: "DMA", isActive: (heap) => heap.getUint8(statics.CPU.InDMA) !== 0, isStartedBy: enables(MDMAEN) },
  ],
  blindSpots: [
    {
      on: ["read", "write"],
      covers: ({ region }) => region?.name === "aram",
      note: "What the sound CPU reads and writes is not seen.",
      always: true,
    },
    {
      on: ["read", "write", "pc"],
      covers: ({ region }, bus) => ["rom", "sram", "iram"].includes(region?.name ?? "") && hasSecondCpu(bus),
      note: "What this cartridge's own CPU runs, reads and writes is not seen.",
      always: true,
    },
    {
      on: ["write"],
      covers: ({ port }) => DATA_PORTS.includes(port ?? 0),
      note: "What DMA sends through this port may not be seen. Watch the memory behind it, by its region.",
      always: true,
    },
  ],
  bankKey,
  romReads: {
    masters: [{ name: "HDMA", functions: [functions.S9xDoHEventProcessing], starts: [] }],
    blindSpots: (bus) => [
      hasReadingChip(bus) &&
        "What this cartridge's coprocessor runs, reads or unpacks from the ROM is not seen.",
    ],
  },
  portNames,
  nameInterrupt: byVector([
    [0xffea, "NMI"],
    [0xffee, "IRQ"],
    [0xfffa, "NMI"],
    [0xfffe, "IRQ"],
  ]),
  limitations: [
    "Only the 65816 is followed: what the SPC700, the SA-1, the Super FX and other coprocessors run, read and write is not seen.",
    "A read of a hardware register has no value. What DMA sends through a data port is seen in the memory behind it.",
    "Each byte of MVN and MVP, and each round of a WAI that waits, counts as an instruction.",
  ],
};
