import { and, equal, local } from "../instrumentation/expressions.ts";
import { Print } from "../libretro/api.ts";
import { padRead } from "../prepare/insertions.ts";
import type { PrintTap } from "../prepare/print-taps.ts";
import { functions, sites } from "./code.json";

export const insertions = [padRead(sites.CSusie_Peek.JOYSTICK), padRead(sites.CSusie_Peek.SWITCHES)];

/** Mikey has nothing at $FDC0 to $FDC7, where Gearlynx has its debug registers. */
export const printTaps: PrintTap[] = [
  {
    site: { entry: functions.CMikie_Poke },
    test: equal(and(local(1), 0xfff8), 0xfdc0),
    kind: Print.PORT,
    values: [local(1), local(2)],
  },
];
