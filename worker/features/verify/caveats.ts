/** Caveats as a call's result gives them. */

import { formatAddress } from "../../base/hex.ts";
import { CaveatLog, type Dated } from "../../engine/emulator/caveat-log.ts";
import type { Timeline } from "../../engine/timeline/timeline.ts";
import { loadDecoder } from "../../formats/instructions/decoders.ts";
import type { Cause } from "../../platforms/contract/black-screen.ts";
import { Code, type Place } from "../debugger/code.ts";

export interface ReportedCaveat extends Partial<Place> {
  kind: string;
  frame: number | undefined;
  message: string;
  instruction: string | undefined;
  address: string | undefined;
}

export async function describeCaveats(
  timeline: Timeline,
  caveats: Dated[],
): Promise<ReportedCaveat[] | undefined> {
  if (caveats.length === 0) return undefined;
  const namesCode = caveats.some(({ instruction }) => instruction);
  const instrumentation = namesCode
    ? (await timeline.emulator.platform.instrumentation?.())?.instrumentation
    : undefined;
  const code =
    instrumentation && new Code(timeline, instrumentation, await loadDecoder(instrumentation.instructionSet));
  return caveats.map(({ kind, frame, message, instruction, address }) => ({
    kind,
    frame,
    message,
    ...(instruction && code?.place({ pc: instruction.pc, romOffset: instruction.romOffset })),
    instruction: instruction?.text,
    address: address === undefined ? undefined : formatAddress(address),
  }));
}

/** Runs frames ahead of a timeline for `verify`, which tells all that holds, whether or not it has been told before. */
export class LookAhead {
  readonly #log = new CaveatLog();
  #frame: number;

  constructor(private readonly timeline: Timeline) {
    this.#frame = timeline.frame;
    const crash = timeline.emulator.pastCrash();
    if (crash) this.#log.entries.push({ ...crash, frame: timeline.caveats.find(crash)?.frame });
  }

  /** As `Emulator.runFrame`. */
  step(): boolean {
    const { emulator } = this.timeline;
    const polled = emulator.runFrame();
    this.#log.add(emulator.takeCaveats(), ++this.#frame);
    return polled;
  }

  /** Adds the caveats to a report, whose verdict then fails a game that a console would not survive. */
  async amend<Report extends { verdict: string; causes?: Cause[] }>(report: Report) {
    this.#log.add(this.timeline.emulator.lagCaveats(), this.#frame);
    const { entries } = this.#log;
    const caveats = await describeCaveats(this.timeline, entries);
    const crash = entries.find(({ nature }) => nature === "crash");
    if (!crash) return { ...report, caveats };
    const cause: Cause = {
      cause: "crashed",
      seen: crash.message,
      fix: "Set a breakpoint on that instruction, and see where its address comes from.",
    };
    return {
      ...report,
      verdict: `The game would crash on a console. ${crash.message}`,
      causes: [cause, ...(report.causes ?? [])],
      caveats,
    };
  }
}
