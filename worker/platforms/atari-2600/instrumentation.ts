import type { Direction, Instrumentation, Stopped } from "../../cores/instrumentation/description.ts";
import { between, inHeap, inPage, local, u16 } from "../../cores/instrumentation/expressions.ts";
import { namePorts } from "../../cores/instrumentation/port-names.ts";
import { splitStatus } from "../../cores/instrumentation/split-status.ts";
import { cpuFields, functions, locals, sites } from "../../cores/stella2014/code.json";
import { fields } from "../../cores/stella2014/layout.json";
import { clock } from "./clock.ts";
import { flow } from "./flow.ts";
import { romOffsetField } from "./pages.ts";

const CPU_LOCAL = locals.M6502_execute.cpu;
const { M6502 } = cpuFields;
const ZERO_FLAG = 0x02;
/** No scheme switches less than 1 KB of ROM. These pages are clear of Superchip RAM and of the hotspots. */
const SLICES = [0x13c0, 0x17c0, 0x1bc0, 0x1f80].map(romOffsetField);

const field = (offset: number) => (cpu: Stopped) => cpu.local(CPU_LOCAL) + offset;

function bankKey(cpu: Stopped): number {
  const { heap } = cpu;
  const table = heap.getUint32(
    heap.getUint32(cpu.local(CPU_LOCAL) + M6502.mySystem, true) + fields.System.myPageAccessTable,
    true,
  );
  let key = 0;
  for (const slice of SLICES) key = (key << 8) | (heap.getUint32(table + slice, true) >> 10);
  return key;
}

/** The core reads its own copy of the ROM, and any write to a cartridge may be to a register of its own. */
const isPort = (address: number) => (address & 0x1280) !== 0x80;

/** The 6507 has 13 address lines. The TIA decodes six of them for a write and four for a read, and the RIOT up to four. */
function homeOfPort(address: number, on: Direction): number {
  if (address & 0x1000 || !isPort(address)) return address & 0x1fff;
  if ((address & 0x80) === 0) return on === "read" ? 0x30 | (address & 0x0f) : address & 0x3f;
  if ((address & 0x04) === 0) return 0x280 | (address & 0x03);
  return 0x280 | (address & (on === "read" ? 0x05 : 0x17));
}

export const instrumentation: Instrumentation = {
  instructionSet: "6502",
  flow,
  // The head of M6502::execute's loop, which is inside TIA::update.
  instructions: [{ at: sites.M6502_execute.loop, pc: u16(local(CPU_LOCAL), M6502.PC), locals: [CPU_LOCAL] }],
  registers: {
    pc: inHeap(16, field(M6502.PC)),
    a: inHeap(8, field(M6502.A)),
    x: inHeap(8, field(M6502.X)),
    y: inHeap(8, field(M6502.Y)),
    sp: inPage(0x100, inHeap(8, field(M6502.SP))),
    p: splitStatus(8, field(M6502.N), ZERO_FLAG),
  },
  clock,
  // All the cartridges' methods are watched, since reading the write port of their RAM changes it.
  stores: [
    functions.System_poke,
    functions.TIA_updateFrame,
    functions.TIA_poke,
    functions.M6532_poke,
    ...between(functions.cartridges),
  ],
  loads: [functions.M6532_peek],
  ports: [
    { on: "write", size: 1, at: sites.System_poke.start, address: local(1), value: local(2) },
    {
      on: "read",
      size: 1,
      at: sites.System_peek.end,
      address: local(1),
      value: local(locals.System_peek.value),
    },
  ],
  isPort,
  homeOfPort,
  hasDummyReads: true,
  bankKey,
  romReads: {
    loads: [functions.System_peek, ...between(functions.cartridges)],
    blindSpots: (bus, [chip]) => [
      chip?.bytes.length !== bus.region("rom").bytes.length &&
        "Reads of a DPC's graphics and of a Supercharger's loads are not seen.",
      new TextDecoder("latin1").decode(bus.region("rom").bytes).includes("DPC+") &&
        "What the ARM of a DPC+ runs and reads is not seen.",
    ],
  },
  portNames: namePorts(
    {
      0: "VSYNC VBLANK WSYNC RSYNC NUSIZ0 NUSIZ1 COLUP0 COLUP1 COLUPF COLUBK CTRLPF REFP0 REFP1 PF0 PF1 PF2",
      16: "RESP0 RESP1 RESM0 RESM1 RESBL AUDC0 AUDC1 AUDF0 AUDF1 AUDV0 AUDV1 GRP0 GRP1 ENAM0 ENAM1 ENABL",
      32: "HMP0 HMP1 HMM0 HMM1 HMBL VDELP0 VDELP1 VDELBL RESMP0 RESMP1 HMOVE HMCLR CXCLR",
      48: "CXM0P CXM1P CXP0FB CXP1FB CXM0FB CXM1FB CXBLPF CXPPMM INPT0 INPT1 INPT2 INPT3 INPT4 INPT5",
      640: "SWCHA SWACNT SWCHB SWBCNT INTIM TIMINT",
      660: "TIM1T TIM8T TIM64T T1024T",
    },
    1,
  ),
  limitations: [
    "A bank is 4 KB of ROM, whatever the cartridge switches.",
    "The ARM code of a DPC+ is not followed.",
  ],
};
