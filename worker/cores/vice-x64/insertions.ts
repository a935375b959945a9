import { local } from "../instrumentation/expressions.ts";
import { padRead } from "../prepare/insertions.ts";
import { characterPort } from "../prepare/print-taps.ts";
import { functions, sites } from "./code.json";

/** The keyboard and the joysticks are on the two ports of CIA 1. */
export const insertions = [padRead(sites.read_ciapa), padRead(sites.read_ciapb)];

/** This is a mirror of a register that the SID does not have. VICE's test programs use the next address to exit. */
export const printTaps = functions.ioWriters.map((entry) =>
  characterPort({ entry }, 0xd7fe, local(0), local(1)),
);
