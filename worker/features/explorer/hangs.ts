/** Decides which silences are worth an examination, which is slow, and remembers how each turned out. */
import { WorkerLost } from "../../engine/machine/watched-worker.ts";
import { type Picture, screenHash } from "../../formats/pictures/picture.ts";
import type { Findings } from "./findings.ts";
import type { Leg } from "./scout.ts";
import { isSameScreen, type Look } from "./screens.ts";
import type { Team } from "./team.ts";
import { inputAlong, markDeadEnd, type StartingPoint, type Trail } from "./trail.ts";

const SUSPICIOUS_FRAMES = 240;

/** Silences of one symptom on one screen count as the same. */
interface Silence {
  symptom: "stopped" | "deaf" | "frozen";
  look: Look;
  /** How long it may last before it is examined. */
  allowed: number;
  isForGood: boolean;
}

export function silentFor({ unpolled, still }: Trail): number {
  return Math.max(unpolled, still);
}

export class Hangs {
  /** Whether input has been seen to matter. A program that takes none cannot hang. */
  takesInput = false;
  readonly #known: Silence[] = [];
  /** What was first seen at each depth. Cores are deterministic, so only input can make another sight differ. */
  readonly #sights = new Map<number, string>();

  constructor(
    private readonly team: Team,
    private readonly findings: Findings,
    private readonly patience: number,
  ) {}

  see({ frames }: Trail, { hash, unpolled, input }: Leg): void {
    if (this.takesInput) return;
    const sight = `${hash} ${unpolled === input.length}`;
    if (!this.#sights.has(frames)) this.#sights.set(frames, sight);
    this.takesInput = this.#sights.get(frames) !== sight;
  }

  /** For the place where a trial ended. Marks its trail if that is a dead end. */
  async judge(place: StartingPoint, leg: Leg, framesRun: number): Promise<void> {
    const { trail } = place;
    if (!this.takesInput || silentFor(trail) < SUSPICIOUS_FRAMES) return;
    const isDeaf = trail.unpolled >= SUSPICIOUS_FRAMES;
    const symptom = !isDeaf ? "frozen" : leg.ram.places.length > 0 ? "deaf" : "stopped";
    const since = trail.frames - (isDeaf ? trail.unpolled : trail.still);
    let silence = this.#known.find(
      (known) => known.symptom === symptom && isSameScreen(known.look, leg.look),
    );
    if (!silence) {
      silence = { symptom, look: leg.look, allowed: SUSPICIOUS_FRAMES, isForGood: false };
      this.#known.push(silence);
    }
    if (!silence.isForGood && silentFor(trail) >= silence.allowed) {
      const lasts = await this.#examine(place, since, framesRun);
      if (lasts === undefined) silence.isForGood = true;
      else silence.allowed = 2 * (silentFor(trail) + lasts);
    }
    if (silence.isForGood) markDeadEnd(trail, since);
  }

  /** How many more frames the silence lasts, or undefined if it has no end. */
  async #examine(
    { trail, snapshot }: StartingPoint,
    since: number,
    framesRun: number,
  ): Promise<number | undefined> {
    const route = { from: snapshot, depth: trail.frames, input: new Uint32Array(), checks: [] };
    const [report] = await this.team.run([(scout) => scout.replay(route, this.patience)]);
    // A core or a game that fails here is left for a trial to run into, whose input is known.
    if (!report || report instanceof WorkerLost) return 0;
    this.findings.framesChecking += report.framesRun;
    const { verdict = "alive" } = report;
    if (verdict === "alive") return report.framesRun;
    if (
      verdict === "endless" ||
      (verdict === "frozen" && (await this.#isOnlyAPicture(trail, report.picture)))
    )
      return undefined;
    const input = inputAlong(trail);
    const fault = await this.findings.faultBehind(input, since);
    if (fault) {
      const cause = { kind: "fault", fault } as const;
      if (!this.findings.has(cause)) await this.findings.add(cause, input, framesRun);
      return undefined;
    }
    // The game may have got stuck only some time after it fell silent.
    for (const length of [since + 1, input.length]) {
      if (await this.findings.add({ kind: "stuck", verdict }, input.slice(0, length), framesRun)) break;
    }
    return undefined;
  }

  /** Some programs just show a picture. One seems to take input if a combination of buttons resets it. */
  async #isOnlyAPicture({ frames }: Trail, picture: Picture | undefined): Promise<boolean> {
    const untouched = await this.findings.pictureIfShown(
      { kind: "stuck", verdict: "frozen" },
      new Uint32Array(frames),
    );
    return !!untouched && !!picture && screenHash(untouched) === screenHash(picture);
  }
}
