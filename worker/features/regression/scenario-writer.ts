/** Writes a machine's run as a regression file, with everything but the ROM's path. */
import { CallError, quote } from "../../base/errors.ts";
import type { TypeRef } from "../../base/expressions/c-types.ts";
import { leavesOf } from "../../base/expressions/leaves.ts";
import { isCondition, namesIn } from "../../base/expressions/terms.ts";
import { BOOT_TIME } from "../../cores/libretro/core.ts";
import { pastCrash } from "../../engine/emulator/caveat-log.ts";
import type { Position } from "../../engine/journal/journal.ts";
import type { Mark } from "../../engine/storage/records.ts";
import type { KnownSymbol } from "../../engine/symbols/variables.ts";
import { scopeOf } from "../../engine/timeline/scope.ts";
import type { Timeline } from "../../engine/timeline/timeline.ts";
import { encodePng } from "../../formats/pictures/png.ts";
import type { Written, WrittenStep } from "./format.ts";
import { bugAt, fromSearchStart } from "./marked-bug.ts";
import { expectation, pinVariables, startInvariants, valuesAt } from "./observe.ts";
import type { Companions } from "./play-scenario.ts";
import { type Checkpoint, heldFields, transcribe } from "./transcribe.ts";
import { namePoke, namesInPokes, writeNames } from "./write-names.ts";

const MOST_MARKS = 20;
const PATIENCE_FRAMES = 600;

export interface CaptureOptions {
  mark?: string | undefined;
  expect?: string[] | undefined;
  invariants?: string[] | undefined;
  picture?: boolean | undefined;
  responds?: number | undefined;
}

export class ScenarioWriter {
  readonly companions: Companions = new Map();
  readonly notes: string[] = [];
  /** The build's symbols that the file uses. `write` fills it in. */
  linked: KnownSymbol[] = [];
  /** The build's C types that the file names. */
  recorded: TypeRef[] = [];
  readonly target: Position;
  readonly #mark: Mark | undefined;
  readonly #invariants: string[];

  /** `stem` starts the name of each file that goes with it. */
  constructor(
    private readonly timeline: Timeline,
    private readonly stem: string,
    private readonly options: CaptureOptions,
  ) {
    this.#mark = options.mark === undefined ? undefined : timeline.marks.named(options.mark);
    const { instruction, ...frameStart } = this.#mark?.position ?? timeline.journal.position;
    this.target = frameStart;
    if (instruction)
      this.notes.push(
        `A file holds whole frames, so it ends at frame ${frameStart.frame}, before the one that the debugger is inside. To include what that frame does, finish it with frame op "step", and capture there.`,
      );
    const broken = bugAt(this.#mark)?.invariant;
    this.#invariants = options.invariants ?? (broken === undefined ? [] : [broken]);
  }

  async write(): Promise<Omit<Written, "rom">> {
    const { timeline, target } = this;
    const { run, journal, emulator } = timeline;
    const { invariants, checkpoints } = await timeline.temporarily(async () => ({
      invariants: await startInvariants(timeline, target, this.#invariants, this.notes),
      checkpoints: await this.#checkpoints(),
    }));
    const events = journal.eventsUpTo(target);
    const steps = transcribe(events, checkpoints, (kind, blob) =>
      this.#keep(`${blob.slice(0, 8)}.${kind === "state" ? "state" : "sav"}`, timeline.store.blob(blob)),
    ).map((step) => namePoke(step, timeline.symbols, emulator.bus));
    const expressions = [
      ...steps.flatMap((step) => ("expect" in step ? step.expect : [])),
      ...this.#invariants,
    ];
    const names = [...expressions.flatMap(namesIn), ...namesInPokes(steps)];
    const { variables, declarations, linked, recorded } = writeNames(timeline.symbols, names);
    [this.linked, this.recorded] = [linked, recorded];
    const crashes = [pastCrash(emulator), ...timeline.caveats.entries];
    const allowFaults = crashes.some((caveat) => caveat?.nature === "crash") || undefined;
    if (allowFaults)
      this.notes.push(
        'This run has done what would crash a console, so the file has "allowFaults". Take that out to have it fail until the game is mended.',
      );
    const options = Object.entries(run.coreOptions).filter(
      ([name, value]) => emulator.platform.coreOptions[name] !== value,
    );
    return {
      description: this.#mark?.note || undefined,
      platform: run.platform,
      coreOptions: options.length > 0 ? Object.fromEntries(options) : undefined,
      exactOptions: true,
      allowFaults,
      battery: run.battery.length > 0 ? this.#keep("first.sav", run.battery) : undefined,
      clock: run.clock === BOOT_TIME ? undefined : run.clock,
      declarations: declarations.length > 0 ? declarations : undefined,
      variables: Object.keys(variables).length > 0 ? variables : undefined,
      invariants: fromSearchStart(invariants, journal, this.#mark),
      steps: steps.length > 0 ? steps : [{ note: "Power-on" }],
    };
  }

  async #checkpoints(): Promise<Checkpoint[]> {
    const { timeline, target, options } = this;
    const expect = leavesOf(options.expect ?? [], scopeOf(timeline));
    const texts = [...expect, ...this.#invariants];
    const values = await valuesAt(timeline, target, texts);
    const untrue = texts.filter((text, at) => !values[at] && (at >= expect.length || isCondition(text)));
    for (const text of untrue)
      this.notes.push(
        `${quote(text)} does not hold at frame ${target.frame}, so the file fails until that is fixed.`,
      );
    const failure = bugAt(this.#mark)?.kind;
    if (failure === "invariant" && texts.length === 0)
      throw new CallError(`Give the broken invariant in "invariants". The mark says: ${this.#mark?.note}`);
    const responds = options.responds ?? (failure === "stopped" ? PATIENCE_FRAMES : undefined);
    // What a bug shows must not become the thing to expect.
    const showsBug = untrue.length > 0 || failure !== undefined;
    const hasPictures = options.picture ?? !showsBug;

    const steps = expect.map((text, at) => expectation(text, values[at] as number));
    if (!options.expect && !showsBug) {
      steps.push(...pinVariables(timeline));
      for (const { name } of timeline.symbols.lost)
        this.notes.push(
          `${quote(name)} is left out, as this build lacks the symbol that it follows, or its type.`,
        );
    }
    if (hasPictures) steps.push(this.#picture());
    if (responds) steps.push({ responds, ...heldFields(timeline.held) });
    if (failure === "frozen") steps.push({ moves: PATIENCE_FRAMES });
    return [...(hasPictures ? await this.#atMarks() : []), { ...target, steps }];
  }

  /** Takes a picture at each mark on the way. */
  async #atMarks(): Promise<Checkpoint[]> {
    const { timeline, target } = this;
    const passed = timeline.marks.all
      .filter(({ position }) => position.frame < target.frame && timeline.journal.leadsTo(position, target))
      .filter((mark) => !bugAt(mark))
      .sort((a, b) => a.position.frame - b.position.frame || a.position.index - b.position.index);
    if (passed.length > MOST_MARKS)
      this.notes.push(`Only the last ${MOST_MARKS} marks on the way have a picture.`);
    const checkpoints: Checkpoint[] = [];
    for (const { position, name, note } of passed.slice(-MOST_MARKS)) {
      await timeline.seek(position);
      checkpoints.push({ ...position, steps: [{ ...this.#picture(), note: note || name }] });
    }
    return checkpoints;
  }

  #picture(): WrittenStep {
    const { timeline } = this;
    let name = `frame-${timeline.frame}`;
    // A loaded state gives a frame a second picture.
    while (this.companions.has(`${this.stem}.${name}.png`)) name += "b";
    return { picture: this.#keep(`${name}.png`, encodePng(timeline.picture())) };
  }

  #keep(ending: string, bytes: Uint8Array): string {
    const name = `${this.stem}.${ending}`;
    this.companions.set(name, bytes);
    return name;
  }
}
