import { and, local } from "../instrumentation/expressions.ts";
import { Print } from "../libretro/api.ts";
import { padRead, setLocal } from "../prepare/insertions.ts";
import { characterPort, type PrintTap } from "../prepare/print-taps.ts";
import { functions, locals, sites } from "./code.json";
import { processLocals } from "./layout.json";

const { samples, advance } = locals.blipper_push_samples;

export const insertions = [
  padRead(sites.nontrivial_ff_read.P1),
  // The resampler's clock moves on by all of the samples, and it reads none of them.
  setLocal(sites.blipper_push_samples, advance, { local: samples }),
  setLocal(sites.blipper_push_samples, samples, 0),
];

const LD_D_D = 0x52;
/** The low byte of the address of SC, which starts a serial transfer. */
const SC = 0x02;

export const printTaps: PrintTap[] = [
  characterPort({ entry: functions.nontrivial_ff_write }, SC, and(local(1), 0xff), local(2)),
  {
    // The interpreter's switch starts at opcode 1.
    at: sites.process.dispatch,
    case: LD_D_D - 1,
    kind: Print.MARKER,
    values: [locals.process.pc, locals.process.a, processLocals.cycleCounter].map(local),
  },
];
