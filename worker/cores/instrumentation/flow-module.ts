/**
 * The WASM module that records the flow of a game's code. An instrumented core calls `find` and then `record` before
 * each instruction. The module has its own memory, so the core's heap stays as it is.
 *
 *   | state | buckets | events | one record for each instruction that has run ...
 *
 * `record` counts the instruction, and writes an event only where the host could not tell what happened without one.
 */
import { utf8ToBytes } from "@noble/hashes/utils.js";
import {
  constant,
  I32,
  integerFunction,
  Kind,
  MODULE_HEADER,
  NO_RESULT,
  Op,
  Section,
  section,
  unsignedLeb,
  vector,
  when,
} from "../wasm/encode.ts";
import type { Expression } from "./description.ts";
import {
  add,
  and,
  equal,
  local,
  multiply,
  or,
  shiftLeft,
  shiftRight,
  u32,
  unequal,
  xor,
} from "./expressions.ts";

const words = <Name extends string>(first: number, ...names: Name[]) =>
  Object.fromEntries(names.map((name, nth) => [name, first + nth])) as Record<Name, number>;

/**
 * The words of an instruction's record. It holds while the word at the heap address `code`, under `mask`, is `opcode`.
 * The next instruction is expected at `next` or `target`. The host is called whenever `runs` is past `visitAt`.
 */
export const Field = words(
  0,
  "pc",
  "key",
  "chain",
  "code",
  "mask",
  "opcode",
  "next",
  "target",
  "flags",
  "runs",
  "visitAt",
);
export const RECORD_WORDS = 12;

/** Bits of `flags`. An event is also written between two instructions that differ in the bits `GROUP`. */
export const Flag = {
  /** An event follows each run of it. */
  TRANSFER: 1,
  /** An event follows it, unless it only goes round the same loop again. */
  JUMP: 2,
  /** An event precedes it, with the same exception. */
  ENTRY: 4,
  GROUP: 0x18,
  /** It may move the stack with no event. */
  QUIET: 0x20,
} as const;

/** `last` ran just before `now`. The other words are as they were before `now`, but for `lastStack`. */
export const Event = words(0, "last", "now", "count", "cycles", "idle", "stack", "link", "lastStack");
export const EVENT_WORDS = 8;

/**
 * The record at address 0 stands for any unknown instruction, and these words follow it. `landmark` is the last
 * instruction that a `JUMP` or an `ENTRY` caused an event for, and `heardIdle` is `idle` at the last event.
 */
export const State = words(
  RECORD_WORDS,
  ...(["pc", "key", "link", "cycles", "idle", "stack", "now", "last", "count", "end"] as const),
  ...(["landmark", "heardIdle", "lastStack", "forcesEvent", "visitsAll"] as const),
);

const BUCKET_BITS = 16;
export const BUCKETS = 32;
export const EVENTS = BUCKETS + 2 ** BUCKET_BITS;
export const EVENTS_END = EVENTS + 4096 * EVENT_WORDS;
const PAGE_BYTES = 0x10000;

/** Why `record` asks for the host. */
export const Need = { UNKNOWN: 1, VISIT: 2, FULL: 4 } as const;

export interface FlowExports {
  memory: WebAssembly.Memory;
  /** Returns the heap address of the instruction's opcode, or 0 if that cannot change. */
  find(pc: number, key: number, link: number): number;
  /** Takes the word at that address, and returns bits of `Need`. */
  record(opcode: number, cycles: number, idle: number, stack: number): number;
}

const HASH = 0x9e3779b1;
export const bucketOf = (pc: number, key: number): number =>
  BUCKETS + ((pc ^ (Math.imul(key, HASH) >>> BUCKET_BITS)) & (2 ** BUCKET_BITS - 1));

const get = (word: number, base: Expression | number = 0) => u32(base, word * 4);
const put = (word: number, value: Expression, base = constant(0)) => [
  ...[...base, ...value],
  ...[Op.I32_STORE, 0, ...unsignedLeb(word * 4)],
];
const assign = (index: number, value: Expression) => [...value, Op.LOCAL_SET, index];
const any = (...tests: Expression[]) => tests.reduce((a, b) => or(a, b));

function find(): number[] {
  const [pc, key, link] = [local(0), local(1), local(2)];
  const [FOUND, found] = [3, local(3)];
  const bucket = and(xor(pc, shiftRight(multiply(key, HASH), BUCKET_BITS)), 2 ** BUCKET_BITS - 1);
  const isOther = or(xor(get(Field.pc, found), pc), xor(get(Field.key, found), key));
  return [
    ...assign(FOUND, get(BUCKETS, shiftLeft(bucket, 2))),
    ...[Op.LOOP, NO_RESULT],
    ...when(isOther, [
      ...assign(FOUND, get(Field.chain, found)),
      ...[...found, Op.BR_IF, 1],
      ...put(State.pc, pc),
      ...put(State.key, key),
    ]),
    Op.END,
    ...put(State.link, link),
    ...put(State.now, found),
    ...get(Field.code, found),
  ];
}

function record(): number[] {
  const [opcode, cycles, idle, stack] = [local(0), local(1), local(2), local(3)];
  const [NOW, LAST, TEMPORARY, NEED] = [4, 5, 6, 7];
  const [now, last, temporary, need] = [local(NOW), local(LAST), local(TEMPORARY), local(NEED)];
  const [pc, flags, lastFlags] = [get(Field.pc, now), get(Field.flags, now), get(Field.flags, last)];
  const isLandmark = unequal(or(and(lastFlags, Flag.JUMP), and(flags, Flag.ENTRY)), 0);
  const hasStackMoved = unequal(stack, get(State.lastStack));
  const isEvent = any(
    get(State.forcesEvent),
    and(lastFlags, Flag.TRANSFER),
    and(xor(flags, lastFlags), Flag.GROUP),
    multiply(hasStackMoved, equal(and(lastFlags, Flag.QUIET), 0)),
    and(unequal(pc, get(Field.next, last)), unequal(pc, get(Field.target, last))),
    and(temporary, unequal(now, get(State.landmark))),
    // Some cores run a halt again and again, and it needs only one event, at its end.
    and(unequal(idle, get(State.heardIdle)), unequal(now, last)),
  );
  const values = {
    last,
    now,
    count: get(State.count),
    cycles,
    idle,
    stack,
    link: get(State.link),
    lastStack: get(State.lastStack),
  };
  return [
    ...assign(NOW, get(State.now)),
    ...when(xor(and(opcode, get(Field.mask, now)), get(Field.opcode, now)), [
      ...[...put(State.cycles, cycles), ...put(State.idle, idle), ...put(State.stack, stack)],
      ...[...constant(Need.UNKNOWN), Op.RETURN],
    ]),
    ...assign(LAST, get(State.last)),
    ...assign(TEMPORARY, isLandmark),
    ...when(isEvent, [
      ...put(State.landmark, multiply(now, temporary)),
      ...assign(TEMPORARY, get(State.end)),
      ...Object.entries(values).flatMap(([name, value]) =>
        put(Event[name as keyof typeof values], value, temporary),
      ),
      ...put(State.end, add(temporary, EVENT_WORDS * 4)),
      ...[...put(State.heardIdle, idle), ...put(State.forcesEvent, constant(0))],
      ...assign(NEED, multiply(equal(temporary, (EVENTS_END - EVENT_WORDS) * 4), Need.FULL)),
    ]),
    // A jump ends a call whose return address has been pulled.
    ...when(hasStackMoved, [...put(State.lastStack, stack), ...put(State.landmark, constant(0))]),
    ...put(State.last, now),
    ...put(State.count, add(get(State.count), 1)),
    ...assign(TEMPORARY, add(get(Field.runs, now), 1)),
    ...put(Field.runs, temporary, now),
    ...or(
      need,
      multiply(or([...get(Field.visitAt, now), ...temporary, Op.I32_LT_U], get(State.visitsAll)), Need.VISIT),
    ),
  ];
}

export function flowModule(): WebAssembly.Module {
  const body = (locals: number, code: number[]) =>
    vector([...vector([[locals, I32]]), ...code, Op.END].map((byte) => [byte]));
  const exported = (name: keyof FlowExports, kind: number, index: number) => [
    name.length,
    ...utf8ToBytes(name),
    kind,
    index,
  ];
  const pages = Math.ceil((EVENTS_END * 4) / PAGE_BYTES);
  return new WebAssembly.Module(
    new Uint8Array([
      ...MODULE_HEADER,
      ...section(Section.TYPE, vector([integerFunction(3, 1), integerFunction(4, 1)])),
      ...section(Section.FUNCTION, vector([[0], [1]])),
      ...section(Section.MEMORY, vector([[0, pages]])),
      ...section(
        Section.EXPORT,
        vector([
          exported("memory", Kind.MEMORY, 0),
          exported("find", Kind.FUNCTION, 0),
          exported("record", Kind.FUNCTION, 1),
        ]),
      ),
      ...section(Section.CODE, vector([body(1, find()), body(4, record())])),
    ]),
  );
}
