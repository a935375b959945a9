/** Turns what a trial ran into, which may be chance or a repeat, into findings that replay from the start. */
import { quote } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import type { Snapshot } from "../../cores/libretro/snapshots.ts";
import { WorkerLost } from "../../engine/machine/watched-worker.ts";
import type { Picture } from "../../formats/pictures/picture.ts";
import type { Check } from "./checks.ts";
import type { Fault, Ran } from "./code-watch.ts";
import type { Input } from "./input.ts";
import type { ReplayReport, Route } from "./scout.ts";
import { shrink } from "./shrink.ts";
import type { Team } from "./team.ts";

export type Stuck = "deaf" | "frozen";
export type Cause =
  | Check
  | { kind: "fault"; fault: Fault }
  | { kind: "trap" | "coreHung"; message: string }
  | { kind: "stuck"; verdict: Stuck };

export interface Finding {
  cause: Cause;
  /** Where the core fails, its last frame is the one that never ends. */
  input: Input;
  picture: Picture;
  /** The frames of the budget that had been spent. */
  foundAfter: number;
  /** Of a crash. */
  lastInstructions: Ran[];
}

/** While shrinking. What comes of that is examined again in full. */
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
      return { kind: "hang", detail: STUCK[cause.verdict] };
    case "fault":
      return { kind: "crash", detail: `${FAULTS[cause.fault.why]} ${formatAddress(cause.fault.pc)}.` };
    default:
      return { kind: "crash", detail: `The core fails in the next frame: ${quote(cause.message)}.` };
  }
}

export function stopsCore(cause: Cause | undefined): boolean {
  return cause?.kind === "trap" || cause?.kind === "coreHung";
}

export class Findings {
  readonly all: Finding[] = [];
  /** Spent on examining, confirming and shrinking. */
  framesChecking = 0;

  constructor(
    private readonly team: Team,
    private readonly start: Snapshot,
    private readonly options: { patience: number; shrink: boolean; maxFindings: number },
  ) {}

  get isFull(): boolean {
    return this.all.length >= this.options.maxFindings;
  }

  has(cause: Cause): boolean {
    return this.all.some((known) => JSON.stringify(known.cause) === JSON.stringify(cause));
  }

  /** Says whether a replay confirmed it. It is kept from then on, even if shrinking is interrupted. */
  async add(cause: Cause, input: Input, foundAfter: number): Promise<boolean> {
    if (this.isFull) return false;
    const confirmed = await this.#confirm(cause, input);
    if (!confirmed) return false;
    const finding = { cause, foundAfter, ...confirmed };
    this.all.push(finding);
    if (!this.options.shrink || cause.kind === "coreHung") return true;
    let simplest: Input | undefined;
    const attempt = async (candidates: Input[]) =>
      (await this.#replay(cause, candidates, BRIEF_PATIENCE)).map((shown) => shown?.input);
    for await (const simpler of shrink(finding.input, attempt)) simplest = simpler;
    if (simplest) Object.assign(finding, await this.#confirm(cause, simplest));
    return true;
  }

  /** The crash, if any, behind a silence that began after `since` frames of the input. */
  async faultBehind(input: Input, since: number): Promise<Fault | undefined> {
    const route = { ...this.#routeFor({ kind: "stuck", verdict: "deaf" }), input };
    const [report] = await this.team.run([(scout) => scout.replay(route)]);
    if (!report || report instanceof WorkerLost) return undefined;
    this.framesChecking += report.framesRun;
    const stray = report.strays.find(({ frames }) => frames >= since);
    return report.crash?.fault ?? (stray && { why: "nothing", pc: stray.pc, romOffset: undefined });
  }

  /** A quick replay that records nothing. */
  async pictureIfShown(cause: Cause, input: Input): Promise<Picture | undefined> {
    return (await this.#replay(cause, [input], BRIEF_PATIENCE))[0]?.picture;
  }

  async #confirm(cause: Cause, input: Input): Promise<Omit<Finding, "cause" | "foundAfter"> | undefined> {
    // A hung core has already been found a second time, frame by frame.
    const [shown] =
      cause.kind === "coreHung"
        ? [{ input, picture: undefined }]
        : await this.#replay(cause, [input], this.options.patience, true);
    if (!shown) return undefined;
    const picture = shown.picture ?? (await this.#pictureAfter(shown.input.subarray(0, -1)));
    if (!picture) return undefined;
    return {
      input: shown.input,
      picture,
      lastInstructions: await this.#lastInstructions(cause, shown.input),
    };
  }

  /** A core that hangs tells nothing, so those are of the frame before. */
  async #lastInstructions(cause: Cause, whole: Input): Promise<Ran[]> {
    if (describeCause(cause).kind !== "crash") return [];
    const route = { ...this.#routeFor(cause), input: cause.kind === "coreHung" ? whole.slice(0, -1) : whole };
    const [ran] = await this.team.run([(scout) => scout.lastInstructions(route)], { mustFinish: true });
    this.framesChecking += 2 * route.input.length;
    return Array.isArray(ran) ? ran : [];
  }

  #routeFor(cause: Cause): Omit<Route, "input"> {
    return {
      from: this.start,
      depth: 0,
      checks: "expression" in cause ? [cause] : [],
      watchesCode: cause.kind === "fault" || cause.kind === "stuck",
      suspect: cause.kind === "fault" ? cause.fault.pc : undefined,
    };
  }

  async #pictureAfter(input: Input): Promise<Picture | undefined> {
    const route = { from: this.start, depth: 0, input, checks: [] };
    const [report] = await this.team.run([(scout) => scout.replay(route)], { mustFinish: true });
    return report instanceof WorkerLost ? undefined : report?.picture;
  }

  async #replay(cause: Cause, inputs: Input[], patience: number, mustFinish = false) {
    const route = this.#routeFor(cause);
    const reports = await this.team.run<ReplayReport>(
      inputs.map(
        (input) => (scout) =>
          scout.replay({ ...route, input }, cause.kind === "stuck" ? patience : undefined),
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

function shows(cause: Cause, { trap, crash, verdict, isHit }: ReplayReport): boolean {
  if (cause.kind === "fault") return JSON.stringify(crash?.fault) === JSON.stringify(cause.fault);
  if (cause.kind === "stuck") return verdict === cause.verdict;
  return "message" in cause ? trap?.message === cause.message : isHit;
}
