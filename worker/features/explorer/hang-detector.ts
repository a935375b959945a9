import { type Picture, screenHash } from "../../formats/pictures/picture.ts";
import type { Segment } from "./job.ts";
import { type BrightnessGrid, isSameScreen } from "./screens.ts";
import { inputAlong, markDeadEnd, type StartingPoint, type Trajectory } from "./trajectory.ts";
import type { Triage } from "./triage.ts";

const SUSPICIOUS_FRAMES = 240;

/** Stalls with the same symptom on the same screen count as one. */
interface Stall {
  symptom: "stopped" | "deaf" | "frozen";
  grid: BrightnessGrid;
  /** How many frames it may last before it is tested. */
  allowed: number;
  isPermanent: boolean;
}

export function stalledFor({ unpolled, still }: Trajectory): number {
  return Math.max(unpolled, still);
}

export class HangDetector {
  /** Whether input has been seen to matter. A program that takes none cannot hang. */
  takesInput = false;
  readonly #known: Stall[] = [];
  /** The first outcome at each depth. Cores are deterministic, so only input can make a later one differ. */
  readonly #outcomes = new Map<number, string>();

  constructor(
    private readonly triage: Triage,
    private readonly patience: number,
  ) {}

  see({ frames }: Trajectory, { hash, unpolled, input }: Segment): void {
    if (this.takesInput) return;
    const outcome = `${hash} ${unpolled === input.length}`;
    if (!this.#outcomes.has(frames)) this.#outcomes.set(frames, outcome);
    this.takesInput = this.#outcomes.get(frames) !== outcome;
  }

  /** Call it with the end of a trial. If the game hangs there, the trajectory is marked as a dead end. */
  async check(point: StartingPoint, segment: Segment, framesRun: number): Promise<void> {
    const { trajectory } = point;
    if (!this.takesInput || stalledFor(trajectory) < SUSPICIOUS_FRAMES) return;
    const isDeaf = trajectory.unpolled >= SUSPICIOUS_FRAMES;
    const symptom = !isDeaf ? "frozen" : segment.ram.offsets.length > 0 ? "deaf" : "stopped";
    const since = trajectory.frames - (isDeaf ? trajectory.unpolled : trajectory.still);
    let stall = this.#known.find(
      (known) => known.symptom === symptom && isSameScreen(known.grid, segment.grid),
    );
    if (!stall) {
      stall = { symptom, grid: segment.grid, allowed: SUSPICIOUS_FRAMES, isPermanent: false };
      this.#known.push(stall);
    }
    if (!stall.isPermanent && stalledFor(trajectory) >= stall.allowed) {
      const lasts = await this.#testForHang(point, since, framesRun);
      if (lasts === undefined) stall.isPermanent = true;
      else stall.allowed = 2 * (stalledFor(trajectory) + lasts);
    }
    if (stall.isPermanent) markDeadEnd(trajectory, since);
  }

  /** Returns how many more frames the stall lasts, or undefined if it never ends. */
  async #testForHang(
    { trajectory, snapshot }: StartingPoint,
    since: number,
    framesRun: number,
  ): Promise<number | undefined> {
    const request = { from: snapshot, depth: trajectory.frames, input: new Uint32Array(), checks: [] };
    const report = await this.triage.replay(request, this.patience);
    // A core or a game that fails here is left for a trial to run into, whose input is known.
    if (!report) return 0;
    const { liveness = "alive" } = report;
    if (liveness === "alive") return report.framesRun;
    if (
      liveness === "endless" ||
      (liveness === "frozen" && (await this.#isOnlyAPicture(trajectory, report.picture)))
    )
      return undefined;
    const input = inputAlong(trajectory);
    const fault = await this.triage.faultBehind(input, since);
    if (fault) {
      const cause = { kind: "fault", fault } as const;
      if (!this.triage.has(cause)) await this.triage.add(cause, input, framesRun);
      return undefined;
    }
    // The game may have got stuck only some time after it began to stall.
    for (const length of [since + 1, input.length]) {
      if (await this.triage.add({ kind: "stuck", liveness }, input.slice(0, length), framesRun)) break;
    }
    return undefined;
  }

  /** Some programs only show a picture, and seem to take input because a combination of buttons resets them. */
  async #isOnlyAPicture({ frames }: Trajectory, picture: Picture | undefined): Promise<boolean> {
    const untouched = await this.triage.pictureIfShown(
      { kind: "stuck", liveness: "frozen" },
      new Uint32Array(frames),
    );
    return !!untouched && !!picture && screenHash(untouched) === screenHash(picture);
  }
}
