/** Knows which instructions are waits, and has the recorder write an event wherever one starts or ends. */
import type { Stopped } from "../../../cores/instrumentation/description.ts";
import type { Decoded } from "../../../formats/instructions/instruction.ts";
import { type CodePlace, keyOf } from "../code.ts";
import type { Debugger } from "../debugger.ts";
import { CountingWaits } from "./counting-waits.ts";
import type { Recording } from "./recording.ts";
import type { WaitLoop } from "./rests.ts";
import type { Progress, Step } from "./rounds.ts";
import { WaitLoops } from "./wait-loops.ts";

/** The two bits of `Flag.GROUP`. */
const [IN_LOOP, CALLED_BY_LOOP] = [0x08, 0x10];
const HALT = /^(halt|wai|stop)\b/;
/** A loop round a halt only checks why the CPU woke, if it has no more instructions than this. */
const LONGEST_HALT_LOOP = 6;

export interface Wait {
  /** The loop that an instruction is in, or that calls its routine. That routine may have other callers. */
  loop: WaitLoop;
  isInLoop: boolean;
}

interface WaitsListener {
  catchUp(): Progress;
  interrupted(): Decoded[];
  /** Says whether the user has named a place as idle. */
  isNamed(place: CodePlace): boolean;
  /** This is called before instructions that have run are marked. */
  beforeMarking(): void;
}

export class Waits {
  readonly byId: (Wait | undefined)[] = [];
  readonly counting: CountingWaits;
  readonly #loops: WaitLoops;
  /** The latest id of each instruction, by its key. */
  readonly #ids = new Map<number, number>();
  /** The replay can start in the middle of a loop, which is then looked at when its missing instruction is met. */
  readonly #halfMet = new Map<number, { first: number; last: number }>();

  constructor(
    debug: Debugger,
    private readonly recording: Recording,
    private readonly listener: WaitsListener,
  ) {
    const found = (steps: Step[]) => {
      listener.beforeMarking();
      this.#mark(steps, false);
    };
    this.#loops = new WaitLoops(debug, recording, { ...listener, found });
    this.counting = new CountingWaits(debug, recording, { ...listener, found });
  }

  meet(id: number, line: Decoded): void {
    const { pc, romOffset, target, flow, text } = line;
    this.byId[id] = undefined;
    this.#ids.set(keyOf(line), id);
    if (HALT.test(text)) this.#mark([{ id, depth: 0 }], true);
    const halfMet = this.#halfMet.get(keyOf(line));
    if (halfMet) this.#markIfHaltLoop(halfMet.first, halfMet.last);
    if (target === undefined || target > pc || flow === "call") return;
    const head = { pc: target, romOffset: romOffset === undefined ? undefined : romOffset + target - pc };
    const isNamed = this.listener.isNamed(head);
    if (this.#markIfHaltLoop(keyOf(head), id)) return;
    this.#loops.add(id, isNamed);
    this.counting.add(id, line, pc - target);
  }

  visit(id: number, cpu: Stopped): void {
    if (this.#loops.isFollowing || !this.counting.visit(id)) this.#loops.visit(id, cpu);
  }

  /** Each round of a loop with a halt in it has an interrupt, so it cannot be tried as other loops are. */
  #markIfHaltLoop(first: number, last: number): boolean {
    const steps: Step[] = [];
    let hasHalt = false;
    for (let key = first; steps.length < LONGEST_HALT_LOOP; ) {
      const id = this.#ids.get(key);
      if (id === undefined) {
        this.#halfMet.set(key, { first, last });
        break;
      }
      const line = this.recording.lines[id] as Decoded;
      steps.push({ id, depth: 0 });
      if (id === last && hasHalt) this.#mark(steps, true);
      if (id === last) return hasHalt;
      if (line.flow === "call" || line.flow === "jump") break;
      hasHalt ||= HALT.test(line.text);
      key += line.length;
    }
    return false;
  }

  #mark(steps: Step[], isLong: boolean): void {
    const { recorder } = this.recording;
    const outermost = steps.reduce((least, { depth }) => Math.min(least, depth), Number.POSITIVE_INFINITY);
    const known = steps.find(({ id }) => this.byId[id]?.isInLoop);
    const loop = (known && this.byId[known.id]?.loop) ?? { isLong };
    for (const { id, depth } of steps) {
      const isInLoop = depth === outermost || this.byId[id]?.isInLoop === true;
      this.byId[id] = { loop, isInLoop };
      recorder.addFlags(id, isInLoop ? IN_LOOP : CALLED_BY_LOOP);
    }
    recorder.forceEvent();
  }
}
