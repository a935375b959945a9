/** The explorer's job in a Worker. Every request brings its own snapshot, so any Worker can take any request. */

import type { Stopped } from "../../cores/instrumentation/description.ts";
import type { CoreLoader } from "../../cores/libretro/runtime.ts";
import type { Snapshot } from "../../cores/libretro/snapshots.ts";
import { bootRun } from "../../engine/emulator/boot.ts";
import type { LoggedCaveat } from "../../engine/emulator/caveat-log.ts";
import type { Emulator } from "../../engine/emulator/emulator.ts";
import { CoreTrapped } from "../../engine/emulator/playhead.ts";
import type { Mods } from "../../engine/journal/mods.ts";
import type { Run } from "../../engine/storage/records.ts";
import { SymbolTable } from "../../engine/symbols/symbol-table.ts";
import { type Picture, screenHash } from "../../formats/pictures/picture.ts";
import type { Held } from "../../platforms/contract/controls.ts";
import type { Moment } from "../debugger/debugger.ts";
import { type Check, lenient, watchCheck } from "./checks.ts";
import { CoverageTracer, type ExecutedInstruction, type Fault } from "./coverage-tracer.ts";
import { type Liveness, testForHang } from "./hang-test.ts";
import type { Input, Pad } from "./input.ts";
import type { RamChanges } from "./novelty.ts";
import { watchRam } from "./ram.ts";
import { Crash, Rollout, SEGMENT_FRAMES } from "./rollout.ts";
import { type BrightnessGrid, gridOf } from "./screens.ts";

export interface SearchSetup {
  run: Run;
  rom: Uint8Array;
  mods: Mods;
  symbols: SymbolTable["portable"];
  pad: Pad;
  held: Held;
  /** The machine's frame where the search began. */
  startFrame: number;
  cells: string[];
  coverage: boolean;
}

/** Input to play from a snapshot, which is `depth` frames past the start of the search. */
export interface RolloutRequest {
  from: Snapshot;
  depth: number;
  input: Input;
  checks: Check[];
  /** Runs on the instrumented core even if the search does not. */
  tracesCode?: boolean;
  /** Running this address counts as a crash, although the bus cannot tell whether anything is there. */
  crashAddress?: number | undefined;
}

/** The input of one segment of a trial, and the state of the game after it. */
export interface Segment {
  input: Input;
  snapshot: Snapshot;
  picture: Picture;
  hash: string;
  grid: BrightnessGrid;
  isStill: boolean;
  /** The frames at its end in which no controller was read. */
  unpolled: number;
  ram: RamChanges;
  /** The code that ran, as `CoverageTracer.covered` gives it. */
  code: Int32Array;
  cell: number[];
}

interface Failure {
  /** The core threw in the frame after `frames` good ones. */
  trap?: { frames: number; message: string };
  /** The game crashed in the last of `frames` frames. */
  crash?: { frames: number; fault: Fault };
}

export interface TrialReport extends Failure {
  segments: Segment[];
  /** For each check, after how many frames it was first hit. */
  hits: (number | undefined)[];
  caveats: LoggedCaveat[];
}

export interface ReplayReport extends Failure {
  /** How many frames of the input ran. It ends early at a check's hit, a crash or a trap. */
  frames: number;
  isHit: boolean;
  /** The picture of the last of those frames. There is none after a trap. */
  picture?: Picture;
  liveness?: Liveness;
  /** Each frame of the input in which new unmapped addresses ran, with the first of them. */
  unmappedPcs: { frames: number; pc: number }[];
  framesRun: number;
}

const LAST_INSTRUCTIONS = 12;

/** Finds the last few instructions of some frames, given how many each frame ran. */
function lastMoments(counts: number[]): Moment[] {
  const moments: Moment[] = [];
  for (const [frame, count] of [...counts.entries()].reverse())
    for (let instruction = count - 1; instruction >= 0 && moments.length < LAST_INSTRUCTIONS; instruction--)
      moments.unshift({ frame, instruction });
  return moments;
}

export class ExplorerJob {
  #setup!: SearchSetup;
  #symbols: SymbolTable | undefined;
  #emulator: Emulator | undefined;
  #code: CoverageTracer | undefined;

  constructor(private readonly loadCore: CoreLoader) {}

  setUp(setup: SearchSetup): void {
    this.#setup = setup;
  }

  async trial(request: RolloutRequest): Promise<TrialReport> {
    const { rollout, watches } = await this.#begin(request);
    const { emulator } = rollout;
    const cells = this.#setup.cells.map((expression) => lenient(expression, rollout));
    const cellNow = () => cells.map((evaluate) => evaluate() ?? Number.NaN);
    const ramChanges = watchRam(emulator);
    const report: TrialReport = { segments: [], hits: [], caveats: [] };
    let lastHash = screenHash(emulator.picture());
    const runChecks = () => {
      for (const [check, isHit] of watches.entries()) if (isHit()) report.hits[check] ??= rollout.framesRun;
    };
    cellNow();
    try {
      for (let at = 0; at < request.input.length; at += SEGMENT_FRAMES) {
        const input = request.input.slice(at, at + SEGMENT_FRAMES);
        let unpolled = 0;
        await rollout.play(input, (polled) => {
          unpolled = polled ? 0 : unpolled + 1;
          runChecks();
        });
        const picture = emulator.picture();
        const hash = screenHash(picture);
        report.segments.push({
          input,
          picture,
          hash,
          grid: gridOf(picture),
          isStill: hash === lastHash,
          unpolled,
          cell: cellNow(),
          code: Int32Array.from(rollout.code?.covered ?? []),
          ram: ramChanges(),
          snapshot: emulator.snapshot(),
        });
        lastHash = hash;
      }
    } catch (error) {
      Object.assign(report, this.#failure(error, rollout));
      if (report.crash) runChecks();
    }
    return { ...report, caveats: rollout.faults };
  }

  /** Plays up to the first hit of a check. With `patience`, it then tests the game for a hang. */
  async replay(request: RolloutRequest, patience?: number): Promise<ReplayReport> {
    const { rollout, watches } = await this.#begin(request);
    const report: ReplayReport = { frames: 0, isHit: false, unmappedPcs: [], framesRun: 0 };
    const unmappedPcs = rollout.code?.unmappedPcs ?? new Set<number>();
    try {
      let known = unmappedPcs.size;
      await rollout.play(request.input, () => {
        report.frames++;
        if (unmappedPcs.size > known)
          report.unmappedPcs.push({ frames: report.frames, pc: [...unmappedPcs][known] as number });
        known = unmappedPcs.size;
        report.isHit = watches.some((isHit) => isHit());
        return report.isHit;
      });
      report.picture = rollout.emulator.picture();
      if (patience !== undefined) report.liveness = await testForHang(rollout, patience);
    } catch (error) {
      Object.assign(report, this.#failure(error, rollout));
      if (report.crash && !report.picture) {
        report.frames = report.crash.frames;
        report.isHit = watches.some((isHit) => isHit());
        report.picture = rollout.emulator.picture();
      }
    }
    return { ...report, framesRun: rollout.framesRun };
  }

  /**
   * Returns the last instructions before a crash, a trap or the end of the input. A first replay counts them, and a
   * second stops at each.
   */
  async lastInstructions(request: RolloutRequest): Promise<ExecutedInstruction[]> {
    const ran: ExecutedInstruction[] = [];
    const retrace = async (wanted: Moment[]): Promise<Moment[]> => {
      const { rollout } = await this.#begin({ ...request, tracesCode: true });
      const code = rollout.code as CoverageTracer;
      const run = (cpu: Stopped) => void ran.push(code.describe(cpu));
      code.callbacks = () =>
        wanted.filter(({ frame }) => frame === rollout.framesRun).map((at) => ({ ...at, run }));
      const counts: number[] = [];
      const count = () => void counts.push(code.crash ? code.crash.instruction + 1 : code.tracer.count);
      await rollout.play(request.input, count).catch((error) => {
        this.#failure(error, rollout);
        count();
      });
      return lastMoments(counts);
    };
    await retrace(await retrace([]));
    return ran;
  }

  async #begin(request: RolloutRequest): Promise<{ rollout: Rollout; watches: (() => boolean)[] }> {
    const { from, depth, checks } = request;
    const { run, rom, symbols, startFrame, coverage, mods } = this.#setup;
    let emulator: Emulator;
    let code: CoverageTracer | undefined;
    if (coverage || request.tracesCode) {
      code = this.#code ??= await CoverageTracer.boot(this.loadCore, run, rom);
      code.restore(from, mods, request.crashAddress);
      emulator = code.emulator;
    } else {
      emulator = this.#emulator ??= await bootRun(this.loadCore, run, rom);
      emulator.restore(from, mods);
    }
    this.#symbols ??= await SymbolTable.on(emulator.platform, run.sha1, ...symbols);
    const rollout = new Rollout(emulator, this.#symbols, this.#setup, startFrame + depth, code);
    return { rollout, watches: checks.map((check) => watchCheck(check, rollout, startFrame === 0)) };
  }

  #failure(error: unknown, { framesRun: frames }: Rollout): Failure {
    if (error instanceof Crash) return { crash: { frames, fault: error.fault } };
    if (!(error instanceof CoreTrapped)) throw error;
    this.#emulator = undefined;
    this.#code = undefined;
    return { trap: { frames, message: error.message } };
  }
}
