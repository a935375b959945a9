/** Words caveats for a call's result. */

import { formatAddress } from "../../base/hex.ts";
import type { ReportedCaveat } from "../../base/protocol/code-location.ts";
import { type LoggedCaveat, lagCaveats, pastCrash } from "../../engine/emulator/caveat-log.ts";
import { Playhead } from "../../engine/emulator/playhead.ts";
import type { Timeline } from "../../engine/timeline/timeline.ts";
import type { Cause } from "../../platforms/contract/black-screen.ts";
import { Code } from "../debugger/code.ts";

export async function describeCaveats(
  timeline: Timeline,
  caveats: LoggedCaveat[],
): Promise<ReportedCaveat[] | undefined> {
  if (caveats.length === 0) return undefined;
  const namesCode = caveats.some(({ instruction }) => instruction);
  const instrumentation = namesCode
    ? (await timeline.emulator.platform.cpus[0].instrumentation?.())?.instrumentation
    : undefined;
  const code = instrumentation && (await Code.open(timeline, instrumentation));
  return caveats.map(({ kind, frame, message, instruction, address }) => ({
    kind,
    frame,
    message,
    ...(instruction && code?.place({ pc: instruction.pc, romOffset: instruction.romOffset })),
    instruction: instruction?.text,
    address: address === undefined ? undefined : formatAddress(address),
  }));
}

/** Runs frames ahead of a timeline for `verify`, which reports every caveat, even one that was reported before. */
export class LookAhead extends Playhead {
  constructor(private readonly timeline: Timeline) {
    super(timeline.emulator, timeline.frame);
    const crash = pastCrash(timeline.emulator);
    if (crash) this.caveats.entries.push({ ...crash, frame: timeline.caveats.find(crash)?.frame });
  }

  /** Adds the caveats to a report. If one of them would crash a console, the verdict says so. */
  async amend<Report extends { verdict: string; causes?: Cause[] }>(report: Report) {
    this.caveats.add(lagCaveats(this.emulator), this.frame);
    const { entries } = this.caveats;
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
