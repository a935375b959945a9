import { sha1Hex } from "../../base/hash.ts";
import type { CoreLoader } from "../../cores/libretro/runtime.ts";
import { bootRun } from "../../engine/emulator/boot.ts";
import type { LoggedCaveat } from "../../engine/emulator/caveat-log.ts";
import type { Emulator } from "../../engine/emulator/emulator.ts";
import { perform } from "../../engine/emulator/perform.ts";
import { Playhead } from "../../engine/emulator/playhead.ts";
import { Stepper } from "../../engine/emulator/stepper.ts";
import type { Change, JournalEvent, Position } from "../../engine/journal/journal.ts";
import { decodeState } from "../../engine/journal/state-file.ts";
import type { Run } from "../../engine/storage/records.ts";
import { mirrorsOn } from "../../engine/symbols/mirrors.ts";
import type { SymbolTable } from "../../engine/symbols/symbol-table.ts";
import { type Recording, straightHead } from "../../engine/timeline/recording.ts";
import { sketchOf } from "../../engine/timeline/rom-sketch.ts";
import type { Picture } from "../../formats/pictures/picture.ts";
import { decodePng } from "../../formats/pictures/read-png.ts";
import type { SymbolFile } from "../../formats/symbols/symbol-file.ts";
import type { Held } from "../../platforms/contract/controls.ts";

/** A ROM with all that it takes to power it on. It is in no library. */
export interface Build {
  run: Run;
  rom: Uint8Array;
  /** The symbol files that its linker left beside it. */
  symbolFiles: SymbolFile[];
  /** The format of the regression file that it is to play, if that file gives one. */
  format: number | undefined;
  notes: string[];
}

/** Plays a regression file, and records it as a run. Unlike a `Timeline` it keeps no keyframes and touches no storage. */
export class Playback extends Playhead {
  readonly events: JournalEvent[] = [];
  readonly blobs: Record<string, Uint8Array> = {};
  readonly notes: string[];
  /** If set, it is told of what would crash a console. Otherwise that only goes in the notes. */
  onCrash: ((message: string) => void) | undefined;
  #held: Held;
  /** How many of the leader's events `follow` has gone through. */
  #followed = 0;
  #loadedPicture: Uint8Array | undefined;

  static async boot(
    loadCore: CoreLoader,
    { run, rom, format, notes }: Build,
    symbols: SymbolTable,
  ): Promise<Playback> {
    const playback = new Playback(run, await bootRun(loadCore, run, rom), symbols, format);
    playback.notes.push(...notes);
    return playback;
  }

  private constructor(
    readonly run: Run,
    emulator: Emulator,
    readonly symbols: SymbolTable,
    readonly format: Build["format"],
  ) {
    super(emulator);
    symbols.mirrors = mirrorsOn(emulator);
    this.notes = emulator.powerOn(run);
    this.#held = emulator.platform.ports.map(() => []);
  }

  get position(): Position {
    return { branch: 0, frame: this.frame, index: this.events.length };
  }

  protected override afterFrame(newCaveats: LoggedCaveat[]): void {
    this.#loadedPicture = undefined;
    for (const { message, nature } of newCaveats)
      if (nature === "crash" && this.onCrash) this.onCrash(message);
      else this.notes.push(`Frame ${this.frame}: ${message}`);
  }

  apply(change: Change): void {
    const blob = (sha1: string) => this.blobs[sha1] as Uint8Array;
    const { held, notes } = this.guarded(() =>
      perform({ emulator: this.emulator, sha1: this.run.sha1, blob }, change, this.#held),
    );
    this.#held = held;
    this.notes.push(...notes);
    this.events.push({ ...change, frame: this.frame });
    // A core's own state holds no picture.
    if (change.kind === "state") this.#loadedPicture = decodeState(blob(change.blob)).picture;
    if (change.kind === "reset" && change.hard) this.#loadedPicture = undefined;
  }

  hold(held: Held): void {
    for (const [port, before] of this.#held.entries()) {
      const buttons = held[port] ?? [];
      if (buttons.join() !== before.join()) this.apply({ kind: "input", port, buttons });
    }
  }

  load(kind: "state" | "battery", file: Uint8Array): void {
    const blob = sha1Hex(file);
    this.blobs[blob] = file;
    this.apply({ kind, blob });
  }

  /** Repeats all that was done to `leader`, up to its frame, except edits of the ROM, which belong to that build. */
  follow(leader: Playback): void {
    Object.assign(this.blobs, leader.blobs);
    const stepper = new Stepper(this);
    for (const event of leader.events.slice(this.#followed)) {
      stepper.runAtOnce(event.frame - this.frame);
      if (event.kind !== "rom") this.apply(event);
    }
    this.#followed = leader.events.length;
    stepper.runAtOnce(leader.frame - this.frame);
  }

  picture(): Picture {
    return this.#loadedPicture ? decodePng(this.#loadedPicture) : this.emulator.picture();
  }

  /** The recording opens at its first mark. */
  recording(marks: Recording["marks"]): Recording {
    const { title, platform, sha1, coreVersion, coreOptions, battery, clock } = this.run;
    const head = { ...straightHead(this.position), position: marks[0]?.position ?? this.position };
    return {
      ...{ title, platform, sha1, coreVersion, coreOptions, battery, clock },
      ...{ head, marks, events: [[...this.events]], blobs: this.blobs },
      sketch: sketchOf(this.emulator.rom),
    };
  }
}
