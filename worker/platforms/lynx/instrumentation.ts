import { hexDigits } from "../../base/hex.ts";
import { cpuFields, functions, locals, sites } from "../../cores/handy/code.json";
import { fields, statics } from "../../cores/handy/layout.json";
import type { Instrumentation, Stopped } from "../../cores/instrumentation/description.ts";
import {
  add,
  and,
  equal,
  inHeap,
  inPage,
  local,
  shiftLeft,
  u32,
} from "../../cores/instrumentation/expressions.ts";
import { NO_PORT, portUnless } from "../../cores/instrumentation/port-filter.ts";
import { namePorts } from "../../cores/instrumentation/port-names.ts";
import { splitStatus } from "../../cores/instrumentation/split-status.ts";
import { clock } from "./clock.ts";
import { flow } from "./flow.ts";

const [CPU_LOCAL, PC_LOCAL] = [0, locals.C65C02_Update.pc];
const SPRGO = 0xfc91;
const { C65C02 } = cpuFields;

const field = (offset: number) => (cpu: Stopped) => cpu.local(CPU_LOCAL) + offset;
const pc = inHeap(32, field(C65C02.mPC));
/** MAPCTL can put RAM in place of any chip. */
const handler = u32(add(u32(statics.lynx), shiftLeft(local(1), 2)), fields.CSystem.mMemoryHandlers);
const address = portUnless(equal(handler, u32(u32(statics.lynx), fields.CSystem.mRam)), local(1));
const words = (names: string) => names.replace(/\w+/g, "$&L $&H");
const numbered = (count: number, names: string) =>
  Array.from({ length: count }, (_, at) => names.replaceAll("#", hexDigits(at, 1))).join(" ");

export const instrumentation: Instrumentation = {
  instructionSet: "65c02",
  flow,
  // In C65C02::Update, after the checks for an interrupt and for sleep.
  instructions: [
    { at: sites.C65C02_Update.fetch, pc: and(local(PC_LOCAL), 0xffff), locals: [CPU_LOCAL, PC_LOCAL] },
  ],
  registers: {
    pc: {
      bits: 16,
      read: (cpu) => pc.read(cpu) & 0xffff,
      write(cpu, value) {
        pc.write(cpu, value);
        cpu.setLocal(PC_LOCAL, value);
      },
    },
    a: inHeap(8, field(C65C02.mA)),
    x: inHeap(8, field(C65C02.mX)),
    y: inHeap(8, field(C65C02.mY)),
    sp: inPage(0x100, inHeap(8, field(C65C02.mSP))),
    p: splitStatus(32, field(C65C02.mN)),
  },
  clock,
  // Mikey's `Poke` holds the sprite engine, which runs when the CPU goes to sleep.
  stores: [
    functions.CEEPROM_UpdateEeprom,
    functions.C65C02_Update,
    functions.CSusie_ProcessPixel,
    functions.CMikie_Poke,
    functions.CSusie_Poke,
    functions.CRam_Poke,
  ],
  loads: [functions.C65C02_Update, functions.CRam_Peek],
  // In CSystem's Poke_CPU and Peek_CPU, which the CPU uses from $FC00 up.
  ports: [
    { on: "write", size: 1, at: sites.CSystem_Poke_CPU.call, address, value: local(2) },
    {
      on: "read",
      size: 1,
      at: sites.CSystem_Peek_CPU.end,
      address,
      value: local(locals.CSystem_Peek_CPU.value),
    },
  ],
  isPort: (port) => port >= 0xfc00 && port !== NO_PORT,
  masters: [
    {
      name: "Suzy",
      functions: [functions.CSusie_ProcessPixel],
      isStartedBy: (port, value) => port === SPRGO && (value & 1) !== 0,
    },
  ],
  blindSpots: [
    {
      on: ["read"],
      covers: ({ region }) => region?.name === "ram",
      note: "Reads by Suzy and by the display are not seen.",
    },
  ],
  romReads: {
    loads: [functions.CCart_Peek0, functions.CSusie_Peek, functions.C65C02_Update, functions.CRam_Peek],
    blindSpots: (_bus, chips) => [
      chips.length === 0 &&
        "The program is in RAM, where Suzy's reads of it and all writes to it are not seen.",
    ],
  },
  portNames: namePorts(
    {
      64512: words(
        "TMPADR TILTACUM HOFF VOFF VIDBAS COLLBAS VIDADR COLLADR SCBNEXT SPRDLINE HPOSSTRT VPOSSTRT",
      ),
      64536: words(
        "SPRHSIZ SPRVSIZ STRETCH TILT SPRDOFF SPRVPOS COLLOFF VSIZACUM HSIZOFF VSIZOFF SCBADR PROCADR",
      ),
      64594: "MATHD MATHC MATHB MATHA MATHP MATHN",
      64608: "MATHH MATHG MATHF MATHE",
      64620: "MATHM MATHL MATHK MATHJ",
      64640: "SPRCTL0 SPRCTL1 SPRCOLL SPRINIT",
      64648: "SUZYHREV",
      64656: "SUZYBUSEN SPRGO SPRSYS",
      64688: "JOYSTICK SWITCHES RCART0 RCART1",
      64768: numbered(8, "TIM#BKUP TIM#CTLA TIM#CNT TIM#CTLB"),
      64800: numbered(4, "AUD#VOL AUD#SHFTFB AUD#OUTVAL AUD#L8SHFT AUD#TBACK AUD#CTL AUD#COUNT AUD#MISC"),
      64832: "ATTEN_A ATTEN_B ATTEN_C ATTEN_D MPAN",
      64848: "MSTEREO",
      64896: "INTRST INTSET",
      64900: "MAGRDY0 MAGRDY1 AUDIN SYSCTL1 MIKEYHREV MIKEYSREV IODIR IODAT SERCTL SERDAT",
      64912: "SDONEACK CPUSLEEP DISPCTL PBKUP DISPADRL DISPADRH",
      64928: `${numbered(16, "GREEN#")} ${numbered(16, "BLUERED#")}`,
      65529: "MAPCTL",
    },
    1,
  ),
  nameInterrupt: () => "IRQ",
  limitations: [
    "Code runs from RAM, so there are no banks, and coverage lists only the data that is read from the cartridge.",
    "Suzy's reads and the display's are not seen, nor are the timers' own changes.",
  ],
};
