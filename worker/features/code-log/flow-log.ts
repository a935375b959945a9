/** Records which instructions run, and how the CPU gets from one to another. */

import { Flag } from "../../cores/instrumentation/flow-module.ts";
import type { FlowEvent } from "../../cores/instrumentation/flow-recorder.ts";
import { type CodeLog, Logged, noteAddress, noteArrival } from "../../formats/code-log/code-log.ts";
import type { Decoded, Mode } from "../../formats/instructions/instruction.ts";
import type { Debugger } from "../debugger/debugger.ts";
import { Recording } from "../debugger/profile/recording.ts";

/** No call pushes more, so a call and an interrupt together always do. */
const MOST_PUSHED_BY_CALL = 4;
/** The lengths that a call can have on the ARM. */
const CALL_LENGTHS = [2, 4];
/** This is more than the flow recorder has ids. */
const IDS = 2 ** 20;
const NOWHERE = -1;
/** Thumb's `bl` is two halves, which the CPU runs one after the other. The top five bits of the second are all set. */
const [THUMB_HALF, SECOND_HALF] = [2, 0xf8];
/** A frame in which more instructions than this run for the first time is loading a level, or has gone astray. */
const CALM_FRAME = 1000;

type Arrival = "call" | "jump" | "interrupt" | "none";

function modeFlags({ thumb, shortA, shortIndex }: Mode): number {
  return (thumb || shortA ? Logged.THUMB_OR_SHORT_A : 0) | (shortIndex ? Logged.SHORT_INDEX : 0);
}

export class FlowLog {
  readonly recording: Recording;
  /** Returns do not count as jumps while this is set, since the replay may have begun inside an interrupt's handler. */
  isLeadingIn = false;
  /** How the CPU got from one instruction to another, by their two ids. */
  readonly #arrivals = new Map<number, Arrival>();
  /** For each instruction, the one that came after it at its last event, which spares most events a look-up. */
  readonly #lastArrival: number[] = [];
  /** The stack pointer at the start of each interrupt's handler that has not returned. */
  readonly #openInterrupts = new Set<number>();
  /** The address after each call that has run. */
  readonly #afterCalls = new Set<number>();
  /** The highest stack pointer since the last break. A return that goes above it takes an older address. */
  #highestStack = 0;
  #isBroken = true;
  /** How many instructions had been met at the end of the last frame, and of the last calm one. */
  readonly #met = { ever: 0, whenCalm: 0 };
  /** The instructions from this id on are left out. */
  #firstWild = Number.POSITIVE_INFINITY;

  constructor(
    private readonly debug: Debugger,
    meet?: (id: number, line: Decoded) => void,
  ) {
    this.recording = new Recording(debug, {
      meet: (id, met) => {
        const line = this.#wholeCall(met) ?? met;
        this.recording.lines[id] = line;
        this.#lastArrival[id] = NOWHERE;
        if (line.flow === "call") this.#afterCalls.add(line.pc + line.length);
        meet?.(id, line);
      },
      // Each jump is a surprise until it has been taken once.
      traits: (usual, { pc, flow, mode, length }) => {
        const next = mode.thumb && length > THUMB_HALF ? pc + THUMB_HALF : usual.next;
        return { ...usual, next, target: flow === "next" ? pc : next, flags: Flag.QUIET };
      },
      event: (event) => this.#hear(event),
    });
  }

  /** Says that the next instruction does not follow from the last, as after a seek or a loaded state. */
  breakOff(): void {
    this.recording.recorder.drain();
    this.recording.recorder.forceEvent();
    this.#isBroken = true;
    this.#openInterrupts.clear();
  }

  endFrame(): void {
    const { lines, recorder } = this.recording;
    recorder.drain();
    if (lines.length - this.#met.ever <= CALM_FRAME) this.#met.whenCalm = lines.length;
    this.#met.ever = lines.length;
  }

  /** Leaves out what the CPU has run since it went astray. */
  dropWildEnd(): void {
    this.#firstWild = this.#met.whenCalm;
  }

  /** The ids of what is not code although it ran, which takes in all that led straight to a jam or to no instruction. */
  wildIds(): Set<number> {
    const { lines } = this.recording;
    const wild = new Set([...lines.keys()].slice(this.#firstWild));
    const leadsTo = (from: Decoded | undefined, { pc }: Decoded) =>
      from &&
      (from.target === pc ||
        (from.flow !== "return" && from.flow !== "jump" && from.pc + from.length === pc));
    // Games call routines by the 68000's undefined opcodes.
    const canTrap = this.debug.code.instrumentation.instructionSet === "68000";
    const pointedAt = new Set<number>();
    for (const [ids, arrival] of this.#arrivals)
      if (arrival === "jump" && lines[Math.floor(ids / IDS)]?.target === undefined) pointedAt.add(ids % IDS);
    for (const [end, { flow }] of lines.entries()) {
      if (wild.has(end) || canTrap || (flow !== "halt" && flow !== "invalid")) continue;
      let start = end;
      while (leadsTo(lines[start - 1], lines[start] as Decoded)) start--;
      // A program that stops on purpose got there by no return or pointer.
      if (pointedAt.has(start)) for (let id = start; id <= end; id++) wild.add(id);
    }
    return wild;
  }

  /** `offsets` has each instruction's place in the file by its id, or undefined for one that is to be left out. */
  writeTo(log: CodeLog, offsets: (number | undefined)[]): void {
    const { lines, recorder } = this.recording;
    const { flags } = log;
    recorder.drain();
    for (const [id, line] of lines.entries()) {
      const offset = offsets[id];
      if (offset === undefined) continue;
      (flags[offset] as number) |= Logged.OPCODE;
      for (let at = offset; at < offset + line.length; at++)
        (flags[at] as number) |= Logged.CODE | modeFlags(line.mode);
      if (line.romOffset !== undefined) noteAddress(log, offset, line.pc);
    }
    for (const [ids, arrival] of this.#arrivals) {
      const [last, now] = [Math.floor(ids / IDS), ids % IDS];
      const [from, to] = [offsets[last], offsets[now]];
      if (to === undefined || arrival === "none") continue;
      (flags[to] as number) |= arrival === "jump" ? Logged.JUMPED_TO : Logged.ROUTINE;
      if (
        arrival !== "interrupt" &&
        from !== undefined &&
        !this.#isPlain(lines[last] as Decoded, lines[now] as Decoded)
      )
        noteArrival(log, from, to);
    }
  }

  /** Whether the instruction's own bytes say where in the file it goes. */
  #isPlain({ pc, target, romOffset }: Decoded, to: Decoded): boolean {
    if (target === undefined || romOffset === undefined || to.romOffset === undefined) return false;
    const { addressMap } = this.debug.code;
    if (addressMap.switchedOffsets?.(target) === undefined && addressMap.offsetOf(target) === to.romOffset)
      return true;
    // No mapper switches less than this.
    const isInOneWindow = pc >>> 10 === target >>> 10;
    return isInOneWindow && to.romOffset - romOffset === target - pc;
  }

  #hear(event: FlowEvent): void {
    const { lines, recorder } = this.recording;
    if (this.#isBroken || event.last < 0) {
      [this.#isBroken, this.#highestStack] = [false, event.stack];
      return;
    }
    const isOlder = event.stack > this.#highestStack;
    this.#highestStack = Math.max(this.#highestStack, event.stack, event.lastStack);
    const [from, to] = [lines[event.last] as Decoded, lines[event.now] as Decoded];
    const ids = event.last * IDS + event.now;
    if (this.#isInterrupt(from, to, event)) {
      this.#openInterrupts.add(event.stack);
      this.#arrivals.set(event.now * IDS + event.now, "interrupt");
      return;
    }
    const isReturn = from.flow === "return";
    // An older address may be that of an interrupt that was not heard, and an interrupt can return to anywhere.
    if (isReturn && (this.#openInterrupts.delete(event.lastStack) || isOlder || this.isLeadingIn)) return;
    if (this.#lastArrival[event.last] === event.now) return;
    this.#lastArrival[event.last] = event.now;
    if (this.#arrivals.has(ids)) return;
    this.#arrivals.set(ids, this.#arrivalAt(from, to, event.link));
    // A jump whose target can be in another bank next time must go on being heard.
    if (
      from.target === to.pc &&
      (from.flow === "branch" || to.romOffset === undefined || this.#isPlain(from, to))
    )
      recorder.expect(event.last, to.pc);
  }

  /** An instruction that can go anywhere hides an interrupt, but for what that pushes. The ARM's go to its BIOS. */
  #isInterrupt(from: Decoded, to: Decoded, { stack, lastStack }: FlowEvent): boolean {
    if (from.mode.thumb !== undefined || to.pc === from.pc + from.length || to.pc === from.target)
      return false;
    if (from.target !== undefined || !["jump", "call", "return"].includes(from.flow)) return true;
    // The 6502's stack pointer has only eight bits.
    const pushed = ((lastStack - stack) << 24) >> 24;
    if (from.flow === "return") return pushed >= 0;
    return pushed > (from.flow === "call" ? MOST_PUSHED_BY_CALL : 0);
  }

  #arrivalAt(from: Decoded, to: Decoded, link: number): Arrival {
    const next = from.pc + from.length;
    const isArm = from.mode.thumb !== undefined;
    if (to.pc === next || (from.target !== undefined && from.target !== to.pc)) return "none";
    if (isArm && (link & ~1) >>> 0 === next) {
      this.#afterCalls.add(next);
      return "call";
    }
    if (from.flow === "call") return isArm ? "none" : "call";
    if (from.target !== undefined) return "jump";
    if (from.flow !== "jump" && (from.flow !== "return" || isArm)) return "none";
    if (from.flow === "jump" && !isArm) return "jump";
    // Games also jump by a return to an address that they pushed, and the ARM returns by a jump.
    const isReturn = this.#afterCalls.has(to.pc) || (isArm && this.#mayFollowCall(to));
    return isReturn || (isArm && from.romOffset === undefined) ? "none" : "jump";
  }

  /** Returns the whole `bl` of which this is the second half. */
  #wholeCall({ pc, romOffset, mode, bytes }: Decoded): Decoded | undefined {
    if (!mode.thumb || ((bytes[1] ?? 0) & SECOND_HALF) !== SECOND_HALF) return undefined;
    const whole = this.debug.code.decodeStored(pc - THUMB_HALF, romOffset && romOffset - THUMB_HALF, mode);
    return whole.length > THUMB_HALF ? whole : undefined;
  }

  #mayFollowCall({ pc, romOffset, mode }: Decoded): boolean {
    if (romOffset === undefined) return true;
    return CALL_LENGTHS.some((length) => {
      const before =
        length <= Math.min(pc, romOffset) &&
        this.debug.code.decodeStored(pc - length, romOffset - length, mode);
      return before && before.flow === "call" && before.length === length;
    });
  }
}
