/** Confirms what a trial ran into by replaying it from the start, drops repeats, and shrinks the input. */
import { quote } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import type { Snapshot } from "../../cores/libretro/snapshots.ts";
import { WorkerLost } from "../../engine/machine/watched-worker.ts";
import type { Picture } from "../../formats/pictures/picture.ts";
import type { Check } from "./checks.ts";
import type { ExecutedInstruction, Fault } from "./coverage-tracer.ts";
import type { Input } from "./input.ts";
import type { ReplayReport, RolloutRequest } from "./job.ts";
import type { JobPool } from "./job-pool.ts";
import { shrink } from "./shrink.ts";

type Stuck = "deaf" | "frozen";
export type Cause =
  | Check
  | { kind: "fault"; fault: Fault }
  | { kind: "trap" | "coreHung"; message: string }
  | { kind: "stuck"; liveness: Stuck };

export interface Finding {
  cause: Cause;
  /** If the core itself fails, the last frame of the input is the one that never ends. */
  input: Input;
  picture: Picture;
  /** How many frames of the budget had been spent. */
  foundAfter: number;
  /** Only a crash has any. */
  lastInstructions: ExecutedInstruction[];
}

/** A hang is tested for this many frames while shrinking. The result is then tested in full. */
const BRIEF_PATIENCE = 60;

const STUCK: Record<Stuck, string> = {
  deaf: "The game stops reading the controller for good.",
  frozen: "The picture never changes again, whatever is pressed.",
};

const FAULTS: Record<Fault["why"], string> = {
  jam: "The CPU jams at",
  invalid: "The CPU meets an invalid opcode at",
  nothing: "The CPU runs from an address that holds nothing,",
};

export function describeCause(cause: Cause): { kind: "crash" | "hang" | Check["kind"]; detail: string } {
  switch (cause.kind) {
    case "invariant":
    case "goal":
      return { kind: cause.kind, detail: `${quote(cause.expression)} is ${cause.kind === "goal"}.` };
    case "stuck":
      return { kind: "hang", detail: STUCK[cause.liveness] };
    case "fault":
      return { kind: "crash", detail: `${FAULTS[cause.fault.why]} ${formatAddress(cause.fault.pc)}.` };
    default:
      return { kind: "crash", detail: `The core fails in the next frame: ${quote(cause.message)}.` };
  }
}

export function stopsCore(cause: Cause | undefined): boolean {
  return cause?.kind === "trap" || cause?.kind === "coreHung";
}

export class Triage {
  readonly findings: Finding[] = [];
  /** The frames that were spent on testing for hangs, confirming and shrinking. */
  framesChecking = 0;

  constructor(
    private readonly pool: JobPool,
    private readonly start: Snapshot,
    private readonly options: { patience: number; shrink: boolean; maxFindings: number },
  ) {}

  get isFull(): boolean {
    return this.findings.length >= this.options.maxFindings;
  }

  has(cause: Cause): boolean {
    return this.findings.some((known) => JSON.stringify(known.cause) === JSON.stringify(cause));
  }

  /** Returns whether a replay confirmed the finding. If so it is kept, even if shrinking is then interrupted. */
  async add(cause: Cause, input: Input, foundAfter: number): Promise<boolean> {
    if (this.isFull) return false;
    const confirmed = await this.#confirm(cause, input);
    if (!confirmed) return false;
    const finding = { cause, foundAfter, ...confirmed };
    this.findings.push(finding);
    if (!this.options.shrink || cause.kind === "coreHung") return true;
    let simplest: Input | undefined;
    const attempt = async (candidates: Input[]) =>
      (await this.#reproduce(cause, candidates, BRIEF_PATIENCE)).map((shown) => shown?.input);
    for await (const simpler of shrink(finding.input, attempt)) simplest = simpler;
    if (simplest) Object.assign(finding, await this.#confirm(cause, simplest));
    return true;
  }

  /** Plays a request as `ExplorerJob.replay` does, and counts its frames. Returns undefined if the core hangs. */
  async replay(request: RolloutRequest, patience?: number): Promise<ReplayReport | undefined> {
    const report = await this.pool.runOne((job) => job.replay(request, patience));
    if (report instanceof WorkerLost) return undefined;
    this.framesChecking += report.framesRun;
    return report;
  }

  /** Finds the crash, if there is one, that made the game stall after `since` frames of the input. */
  async faultBehind(input: Input, since: number): Promise<Fault | undefined> {
    const report = await this.replay({ ...this.#requestFor({ kind: "stuck", liveness: "deaf" }), input });
    if (!report) return undefined;
    const unmapped = report.unmappedPcs.find(({ frames }) => frames >= since);
    return report.crash?.fault ?? (unmapped && { why: "nothing", pc: unmapped.pc, romOffset: undefined });
  }

  /** Returns the last picture if the input shows `cause`. It records no finding. */
  async pictureIfShown(cause: Cause, input: Input): Promise<Picture | undefined> {
    return (await this.#reproduce(cause, [input], BRIEF_PATIENCE))[0]?.picture;
  }

  async #confirm(cause: Cause, input: Input): Promise<Omit<Finding, "cause" | "foundAfter"> | undefined> {
    // A hung core has already been found a second time, frame by frame.
    const [shown] =
      cause.kind === "coreHung"
        ? [{ input, picture: undefined }]
        : await this.#reproduce(cause, [input], this.options.patience, true);
    if (!shown) return undefined;
    const picture = shown.picture ?? (await this.#pictureAfter(shown.input.subarray(0, -1)));
    if (!picture) return undefined;
    return {
      input: shown.input,
      picture,
      lastInstructions: await this.#lastInstructions(cause, shown.input),
    };
  }

  /** A core that hangs reports nothing, so its instructions come from the frame before. */
  async #lastInstructions(cause: Cause, whole: Input): Promise<ExecutedInstruction[]> {
    if (describeCause(cause).kind !== "crash") return [];
    const request = {
      ...this.#requestFor(cause),
      input: cause.kind === "coreHung" ? whole.slice(0, -1) : whole,
    };
    const ran = await this.pool.runOne((job) => job.lastInstructions(request), { mustFinish: true });
    this.framesChecking += 2 * request.input.length;
    return ran instanceof WorkerLost ? [] : ran;
  }

  #requestFor(cause: Cause): Omit<RolloutRequest, "input"> {
    return {
      from: this.start,
      depth: 0,
      checks: "expression" in cause ? [cause] : [],
      tracesCode: cause.kind === "fault" || cause.kind === "stuck",
      crashAddress: cause.kind === "fault" ? cause.fault.pc : undefined,
    };
  }

  async #pictureAfter(input: Input): Promise<Picture | undefined> {
    const request = { from: this.start, depth: 0, input, checks: [] };
    const report = await this.pool.runOne((job) => job.replay(request), { mustFinish: true });
    return report instanceof WorkerLost ? undefined : report.picture;
  }

  async #reproduce(cause: Cause, inputs: Input[], patience: number, mustFinish = false) {
    const request = this.#requestFor(cause);
    const reports = await this.pool.run<ReplayReport>(
      inputs.map(
        (input) => (job) => job.replay({ ...request, input }, cause.kind === "stuck" ? patience : undefined),
      ),
      { mustFinish },
    );
    return reports.map((report, at) => {
      if (report instanceof WorkerLost) return undefined;
      this.framesChecking += report.framesRun;
      const input = inputs[at]?.slice(0, report.frames + Number(cause.kind === "trap")) as Input;
      return shows(cause, report) ? { input, picture: report.picture } : undefined;
    });
  }
}

function shows(cause: Cause, { trap, crash, liveness, isHit }: ReplayReport): boolean {
  if (cause.kind === "fault") return JSON.stringify(crash?.fault) === JSON.stringify(cause.fault);
  if (cause.kind === "stuck") return liveness === cause.liveness;
  return "message" in cause ? trap?.message === cause.message : isHit;
}
