/** Turns what a trial ran into, which may be chance or a repeat, into findings that replay from the start. */
import { quote } from "../calls/errors.ts";
import type { Snapshot } from "../libretro/snapshots.ts";
import { WorkerLost } from "../machine/machine-worker.ts";
import type { Picture } from "../video/picture.ts";
import type { Check } from "./checks.ts";
import type { Input } from "./input.ts";
import type { ReplayReport } from "./scout.ts";
import { shrink } from "./shrink.ts";
import type { Team } from "./team.ts";

export type Stuck = "jammed" | "deaf" | "frozen";
export type Cause =
  Check | { kind: "trap" | "coreHung"; message: string } | { kind: "stuck"; verdict: Stuck };

export interface Finding {
  cause: Cause;
  /** Where the core fails, its last frame is the one that never ends. */
  input: Input;
  picture: Picture;
  /** The frames of the budget that had been spent. */
  foundAfter: number;
}

/** While shrinking. What comes of that is examined again in full. */
const BRIEF_PATIENCE = 60;

const STUCK: Record<Stuck, string> = {
  jammed: "The CPU has stopped: it writes no RAM, takes no interrupt and reads no controller.",
  deaf: "The game stops reading the controller for good, though its CPU still runs.",
  frozen: "The picture never changes again, whatever is pressed.",
};

export function describeCause(cause: Cause): { kind: "crash" | "hang" | Check["kind"]; detail: string } {
  switch (cause.kind) {
    case "invariant":
    case "goal":
      return { kind: cause.kind, detail: `${quote(cause.expression)} is ${cause.kind === "goal"}.` };
    case "stuck":
      return { kind: cause.verdict === "jammed" ? "crash" : "hang", detail: STUCK[cause.verdict] };
    default:
      return { kind: "crash", detail: `The core fails in the next frame: ${quote(cause.message)}.` };
  }
}

export function stopsCore({ kind }: Cause): boolean {
  return kind === "trap" || kind === "coreHung";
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

  /** A quick replay that records nothing. */
  async pictureIfShown(cause: Cause, input: Input): Promise<Picture | undefined> {
    return (await this.#replay(cause, [input], BRIEF_PATIENCE))[0]?.picture;
  }

  async #confirm(cause: Cause, input: Input): Promise<Pick<Finding, "input" | "picture"> | undefined> {
    // A hung core has already been found a second time, frame by frame.
    const [shown] =
      cause.kind === "coreHung"
        ? [{ input, picture: undefined }]
        : await this.#replay(cause, [input], this.options.patience, true);
    if (!shown) return undefined;
    const picture = shown.picture ?? (await this.#pictureAfter(shown.input.subarray(0, -1)));
    return picture && { input: shown.input, picture };
  }

  async #pictureAfter(input: Input): Promise<Picture | undefined> {
    const route = { from: this.start, depth: 0, input, checks: [] };
    const [report] = await this.team.run([(scout) => scout.replay(route)], { mustFinish: true });
    return report instanceof WorkerLost ? undefined : report?.picture;
  }

  async #replay(cause: Cause, inputs: Input[], patience: number, mustFinish = false) {
    const route = { from: this.start, depth: 0, checks: "expression" in cause ? [cause] : [] };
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

function shows(cause: Cause, { trap, verdict, isHit }: ReplayReport): boolean {
  if (cause.kind === "stuck") return verdict === cause.verdict;
  return "message" in cause ? trap?.message === cause.message : isHit;
}
