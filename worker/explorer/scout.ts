/** The explorer's job in a Worker. It keeps nothing between requests, so it does not matter which scout gets which. */
import type { Snapshot } from "../libretro/snapshots.ts";
import { bootRun } from "../machine/boot.ts";
import type { Emulator } from "../machine/emulator.ts";
import type { CoreLoader } from "../machine/service.ts";
import type { Held } from "../platforms/controls.ts";
import type { Run } from "../storage/records.ts";
import { SymbolTable } from "../symbols/symbol-table.ts";
import type { Definition } from "../symbols/variables.ts";
import { type Picture, screenHash } from "../video/picture.ts";
import { type Check, lenient, watchCheck } from "./checks.ts";
import { Drive, Trap } from "./drive.ts";
import { examine, type Verdict } from "./examination.ts";
import type { Input, Pad } from "./input.ts";
import type { RamChanges } from "./novelty.ts";
import { watchRam } from "./ram.ts";
import { type Look, lookOf } from "./screens.ts";

/** A snapshot costs about as much as five frames. */
export const LEG_FRAMES = 30;

export interface Briefing {
  run: Run;
  rom: Uint8Array;
  definitions: Definition[];
  pad: Pad;
  held: Held;
  /** The machine's frame where the search began. */
  startFrame: number;
  cells: string[];
}

/** `depth` is how many frames `from` is past the start. */
export interface Route {
  from: Snapshot;
  depth: number;
  input: Input;
  checks: Check[];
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
  cell: number[];
}

/** The core threw in the frame after `frames` good ones. */
export interface Trapped {
  frames: number;
  message: string;
}

export interface TrialReport {
  legs: Leg[];
  /** For each check, after how many frames it was first hit. */
  hits: (number | undefined)[];
  trap?: Trapped;
}

export interface ReplayReport {
  /** How many frames of the input ran. It ends early at a check's hit or a trap. */
  frames: number;
  isHit: boolean;
  /** Of the last of those frames. Unknown after a trap. */
  picture?: Picture;
  verdict?: Verdict;
  trap?: Trapped;
  framesRun: number;
}

export class Scout {
  #briefing!: Briefing;
  #emulator: Emulator | undefined;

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
    const report: TrialReport = { legs: [], hits: [] };
    let lastHash = screenHash(emulator.picture());
    cellNow();
    try {
      for (let at = 0; at < route.input.length; at += LEG_FRAMES) {
        const input = route.input.slice(at, at + LEG_FRAMES);
        let unpolled = 0;
        for (const mask of input) {
          drive.hold(mask);
          unpolled = (await drive.step()) ? 0 : unpolled + 1;
          for (const [check, isHit] of watches.entries()) if (isHit()) report.hits[check] ??= drive.framesRun;
        }
        const picture = emulator.picture();
        const hash = screenHash(picture);
        const seen = { picture, hash, look: lookOf(picture), isStill: hash === lastHash, cell: cellNow() };
        report.legs.push({ ...seen, input, unpolled, ram: ramChanges(), snapshot: emulator.snapshot() });
        lastHash = hash;
      }
    } catch (error) {
      report.trap = this.#trapped(error, drive);
    }
    return report;
  }

  /** Plays up to the first hit of a check. With `patience`, it then examines the game for a hang. */
  async replay(route: Route, patience?: number): Promise<ReplayReport> {
    const { drive, watches } = await this.#begin(route);
    const report: ReplayReport = { frames: 0, isHit: false, framesRun: 0 };
    try {
      for (const mask of route.input) {
        drive.hold(mask);
        await drive.step();
        report.frames++;
        report.isHit = watches.some((isHit) => isHit());
        if (report.isHit) break;
      }
      report.picture = drive.emulator.picture();
      if (patience !== undefined) report.verdict = await examine(drive, patience);
      // The test for a jam runs on spoilt RAM, where the core may have trapped.
      if (report.verdict === "deaf") this.#emulator = undefined;
    } catch (error) {
      report.trap = this.#trapped(error, drive);
    }
    return { ...report, framesRun: drive.framesRun };
  }

  async #begin({ from, depth, checks }: Route): Promise<{ drive: Drive; watches: (() => boolean)[] }> {
    const { run, rom, definitions, startFrame } = this.#briefing;
    this.#emulator ??= await bootRun(this.loadCore, run, rom);
    this.#emulator.restore(from);
    const drive = new Drive(this.#emulator, new SymbolTable(definitions), this.#briefing, startFrame + depth);
    return { drive, watches: checks.map((check) => watchCheck(check, drive, startFrame === 0)) };
  }

  #trapped(error: unknown, drive: Drive): Trapped {
    if (!(error instanceof Trap)) throw error;
    this.#emulator = undefined;
    return { frames: drive.framesRun, message: error.message };
  }
}
