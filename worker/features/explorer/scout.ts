/** The explorer's job in a Worker. It keeps nothing between requests, so it does not matter which scout gets which. */

import type { CoreLoader } from "../../cores/libretro/runtime.ts";
import type { Snapshot } from "../../cores/libretro/snapshots.ts";
import { bootRun } from "../../engine/emulator/boot.ts";
import type { Dated } from "../../engine/emulator/caveat-log.ts";
import type { Emulator } from "../../engine/emulator/emulator.ts";
import { CoreTrapped } from "../../engine/emulator/playhead.ts";
import type { Mods } from "../../engine/journal/mods.ts";
import type { Run } from "../../engine/storage/records.ts";
import { SymbolTable } from "../../engine/symbols/symbol-table.ts";
import { type Picture, screenHash } from "../../formats/pictures/picture.ts";
import type { Definition } from "../../formats/symbols/symbol-file.ts";
import type { Held } from "../../platforms/contract/controls.ts";
import { type Check, lenient, watchCheck } from "./checks.ts";
import { CodeWatch, type Fault, type Ran } from "./code-watch.ts";
import { Crash, Drive, LEG_FRAMES } from "./drive.ts";
import { examine, type Verdict } from "./examination.ts";
import type { Input, Pad } from "./input.ts";
import type { RamChanges } from "./novelty.ts";
import { watchRam } from "./ram.ts";
import { retrace, type Step } from "./retrace.ts";
import { type Look, lookOf } from "./screens.ts";

export interface Briefing {
  run: Run;
  rom: Uint8Array;
  mods: Mods;
  definitions: Definition[];
  pad: Pad;
  held: Held;
  /** The machine's frame where the search began. */
  startFrame: number;
  cells: string[];
  coverage: boolean;
}

/** `depth` is how many frames `from` is past the start. */
export interface Route {
  from: Snapshot;
  depth: number;
  input: Input;
  checks: Check[];
  /** Runs on the instrumented core even if the search does not. */
  watchesCode?: boolean;
  /** An address that counts as nothing, though the bus cannot tell. */
  suspect?: number | undefined;
}

/** How things stand after a leg of a trial. */
export interface Leg {
  input: Input;
  snapshot: Snapshot;
  picture: Picture;
  hash: string;
  look: Look;
  isStill: boolean;
  /** The frames at its end in which no controller was read. */
  unpolled: number;
  ram: RamChanges;
  /** As `CodeWatch.covered`. */
  code: Int32Array;
  cell: number[];
}

/** The core threw in the frame after `frames` good ones. */
export interface Trapped {
  frames: number;
  message: string;
}

interface Failure {
  trap?: Trapped;
  /** In the last of `frames` frames. */
  crash?: { frames: number; fault: Fault };
}

export interface TrialReport extends Failure {
  legs: Leg[];
  /** For each check, after how many frames it was first hit. */
  hits: (number | undefined)[];
  caveats: Dated[];
}

export interface ReplayReport extends Failure {
  /** How many frames of the input ran. It ends early at a check's hit, a crash or a trap. */
  frames: number;
  isHit: boolean;
  /** Of the last of those frames. Unknown after a trap. */
  picture?: Picture;
  verdict?: Verdict;
  /** Each frame of the input that ran new `CodeWatch.strays`, with the first of them. */
  strays: { frames: number; pc: number }[];
  framesRun: number;
}

export class Scout {
  #briefing!: Briefing;
  #emulator: Emulator | undefined;
  #code: CodeWatch | undefined;

  constructor(private readonly loadCore: CoreLoader) {}

  brief(briefing: Briefing): void {
    this.#briefing = briefing;
  }

  async trial(route: Route): Promise<TrialReport> {
    const { drive, watches } = await this.#begin(route);
    const { emulator } = drive;
    const cells = this.#briefing.cells.map((expression) => lenient(expression, drive));
    const cellNow = () => cells.map((evaluate) => evaluate() ?? Number.NaN);
    const ramChanges = watchRam(emulator);
    const report: TrialReport = { legs: [], hits: [], caveats: [] };
    let lastHash = screenHash(emulator.picture());
    const runChecks = () => {
      for (const [check, isHit] of watches.entries()) if (isHit()) report.hits[check] ??= drive.framesRun;
    };
    cellNow();
    try {
      for (let at = 0; at < route.input.length; at += LEG_FRAMES) {
        const input = route.input.slice(at, at + LEG_FRAMES);
        let unpolled = 0;
        await drive.play(input, (polled) => {
          unpolled = polled ? 0 : unpolled + 1;
          runChecks();
        });
        const picture = emulator.picture();
        const hash = screenHash(picture);
        const seen = { picture, hash, look: lookOf(picture), isStill: hash === lastHash, cell: cellNow() };
        const code = Int32Array.from(drive.code?.covered ?? []);
        report.legs.push({
          ...seen,
          input,
          unpolled,
          code,
          ram: ramChanges(),
          snapshot: emulator.snapshot(),
        });
        lastHash = hash;
      }
    } catch (error) {
      Object.assign(report, this.#failure(error, drive));
      if (report.crash) runChecks();
    }
    return { ...report, caveats: drive.faults };
  }

  /** Plays up to the first hit of a check. With `patience`, it then examines the game for a hang. */
  async replay(route: Route, patience?: number): Promise<ReplayReport> {
    const { drive, watches } = await this.#begin(route);
    const report: ReplayReport = { frames: 0, isHit: false, strays: [], framesRun: 0 };
    const strays = drive.code?.strays ?? new Set<number>();
    try {
      let known = strays.size;
      await drive.play(route.input, () => {
        report.frames++;
        if (strays.size > known)
          report.strays.push({ frames: report.frames, pc: [...strays][known] as number });
        known = strays.size;
        report.isHit = watches.some((isHit) => isHit());
        return report.isHit;
      });
      report.picture = drive.emulator.picture();
      if (patience !== undefined) report.verdict = await examine(drive, patience);
    } catch (error) {
      Object.assign(report, this.#failure(error, drive));
      if (report.crash && !report.picture) {
        report.frames = report.crash.frames;
        report.isHit = watches.some((isHit) => isHit());
        report.picture = drive.emulator.picture();
      }
    }
    return { ...report, framesRun: drive.framesRun };
  }

  /** Up to a crash, a trap or the end of the input. One replay counts instructions, and a second stops at the last few. */
  async lastInstructions(route: Route): Promise<Ran[]> {
    const play = async (wanted: Step[]) => {
      const { drive } = await this.#begin({ ...route, watchesCode: true });
      return retrace(drive, route.input, wanted, (error) => this.#failure(error, drive));
    };
    const { latest } = await play([]);
    return (await play(latest)).ran;
  }

  async #begin(route: Route): Promise<{ drive: Drive; watches: (() => boolean)[] }> {
    const { from, depth, checks } = route;
    const { run, rom, definitions, startFrame, coverage, mods } = this.#briefing;
    let emulator: Emulator;
    let code: CodeWatch | undefined;
    if (coverage || route.watchesCode) {
      code = this.#code ??= await CodeWatch.boot(this.loadCore, run, rom);
      code.restore(from, mods, route.suspect);
      emulator = code.emulator;
    } else {
      emulator = this.#emulator ??= await bootRun(this.loadCore, run, rom);
      emulator.restore(from, mods);
    }
    const drive = new Drive(emulator, new SymbolTable(definitions), this.#briefing, startFrame + depth, code);
    return { drive, watches: checks.map((check) => watchCheck(check, drive, startFrame === 0)) };
  }

  #failure(error: unknown, { framesRun: frames }: Drive): Failure {
    if (error instanceof Crash) return { crash: { frames, fault: error.fault } };
    if (!(error instanceof CoreTrapped)) throw error;
    this.#emulator = undefined;
    this.#code = undefined;
    return { trap: { frames, message: error.message } };
  }
}
