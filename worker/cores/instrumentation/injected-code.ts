/** The code that the rewriter inserts. Each piece is an inline test, and calls the host only on a hit. */
import { callSlot, constant, Op, unsignedLeb, when } from "../wasm/encode.ts";
import type { Expression, Flow, InstructionSite, PortSite, Tally } from "./description.ts";
import { add, and, local, or, shiftLeft, subtract, u32, xor } from "./expressions.ts";

/** A slot of RetroArch's dummy core, past those of the libretro callbacks. */
export const HOOK_SLOT = 170;
/** The slots of the flow recorder's functions. */
export const FlowSlot = { find: 173, record: 174 } as const;
/** The hook's first argument. */
export const Hook = {
  INSTRUCTION: 0,
  STORE: 1,
  LOAD: 2,
  PORT_READ: 3,
  PORT_WRITE: 4,
  COMPARISON: 5,
  START: 6,
  FLOW: 7,
} as const;
/** Bits of the global `events`, which says what is reported to the host. */
export const Events = { read: 1, write: 2, start: 4 } as const;
/** The global `master` is 0 for the CPU. For another master it is its index plus one, with its channel from this bit up. */
export const CHANNEL_SHIFT = 8;

export const SPILLS = [
  "spill0",
  "spill1",
  "spill2",
  "spill3",
  "spill4",
  "spill5",
  "spill6",
  "spill7",
] as const;
/** The globals that an instrumented core gains and exports. A range holds `x` if `x - low` is below `span`, unsigned. */
export const GLOBALS = [
  ...SPILLS,
  "count",
  "callAt",
  "pc",
  "pcMask",
  "pcLow",
  "pcSpan",
  "storeLow",
  "storeSpan",
  "loadLow",
  "loadSpan",
  "events",
  "master",
  // The first says whether the flow recorder is on, and the second what it has asked of the host.
  "records",
  "need",
  // This is the clock's counter when the host was last called, and the totals of its tallies.
  "counter",
  "idle",
  "stolen",
  "interrupt",
  "skipped",
] as const;
export type GlobalName = (typeof GLOBALS)[number];

const setLocal = (index: number) => [Op.LOCAL_SET, ...unsignedLeb(index)];
const masterId = (index: number, channel: Expression | number = 0) =>
  or(index + 1, shiftLeft(channel, CHANNEL_SHIFT));

export class InjectedCode {
  constructor(
    private readonly firstGlobal: number,
    /** The index of the type that takes four integers. */
    private readonly hookType: number,
    /** The clock's counter. */
    private readonly counter: Expression,
    /** What goes with each load or store, to tell apart the banks that can be at one heap address. */
    private readonly bank = constant(0),
  ) {}

  /** The cycles since the frame began, at an instruction site. */
  cycles({ counter = this.counter }: InstructionSite): Expression {
    return subtract(counter, this.#get("skipped"));
  }

  tally({ total, add: amount }: Tally): number[] {
    return [...add(this.#get(total), amount), ...this.#set(total)];
  }

  instruction({ pc, locals = [], counter = this.counter }: InstructionSite, site: number): number[] {
    const reload = locals.flatMap((index, at) => [
      ...this.#get(SPILLS[at] as GlobalName),
      ...setLocal(index),
    ]);
    const isDue = [
      ...this.#get("count"),
      ...this.#get("callAt"),
      Op.I32_EQ,
      ...this.#within(and(this.#get("pc"), this.#get("pcMask")), "pcLow", "pcSpan"),
      Op.I32_OR,
    ];
    return [
      ...[...pc, ...this.#set("pc")],
      ...when(isDue, [
        ...this.#spill(locals),
        ...[...counter, ...this.#set("counter")],
        ...this.#call(Hook.INSTRUCTION, constant(site), this.#get("count"), this.#get("pc")),
        ...reload,
      ]),
      ...[...add(this.#get("count"), 1), ...this.#set("count")],
    ];
  }

  /** Follows `instruction`. `types` are the indexes of the types of the recorder's functions. */
  flow(
    site: InstructionSite,
    index: number,
    flow: Flow,
    types: Record<keyof typeof FlowSlot, number>,
  ): number[] {
    const { locals = [], counter = this.counter } = site;
    const call = (name: keyof typeof FlowSlot, ...args: Expression[]) => [
      ...args.flat(),
      ...callSlot(FlowSlot[name], types[name]),
    ];
    const pc = this.#get("pc");
    // The ARM has a site for each of its instruction sets.
    const opcode = u32(call("find", pc, xor(flow.bank?.(pc) ?? 0, index), flow.link ?? constant(0)));
    return when(this.#get("records"), [
      ...[...call("record", opcode, this.cycles(site), this.#get("idle"), flow.stack), ...this.#set("need")],
      ...when(this.#get("need"), [
        ...this.#spill(locals),
        ...[...counter, ...this.#set("counter")],
        ...this.#call(Hook.FLOW, constant(index), this.#get("need"), pc),
      ]),
    ]);
  }

  /** Goes before a load or a store, and leaves its operands on the stack. `spare` is the first of two free locals. */
  access(kind: "LOAD" | "STORE" | "COMPARISON", offset: number, size: number, spare: number): number[] {
    const address = offset === 0 ? local(spare) : add(local(spare), offset);
    const isWatched =
      kind === "LOAD"
        ? this.#within(address, "loadLow", "loadSpan")
        : this.#within(address, "storeLow", "storeSpan");
    return this.#withOperands(
      kind === "STORE" ? 2 : 1,
      spare,
      when(isWatched, this.#call(Hook[kind], address, constant(size), this.bank)),
    );
  }

  /** Goes before a `memory.copy` or a `memory.fill`. */
  bulkStore(spare: number): number[] {
    const [address, size] = [local(spare), local(spare + 2)];
    const coversStart = [...subtract(this.#get("storeLow"), address), ...size, Op.I32_LT_U];
    return this.#withOperands(
      3,
      spare,
      when(
        or(this.#within(address, "storeLow", "storeSpan"), coversStart),
        this.#call(Hook.STORE, address, size, constant(0)),
      ),
    );
  }

  port({ on, size, counter = this.counter }: PortSite, address: Expression, value = constant(0)): number[] {
    return when(and(this.#get("events"), Events[on]), [
      ...[...counter, ...this.#set("counter")],
      ...this.#call(on === "read" ? Hook.PORT_READ : Hook.PORT_WRITE, address, constant(size), value),
    ]);
  }

  start(master: number, channel?: Expression, test = constant(1)): number[] {
    return when(
      and(this.#get("events"), Events.start),
      when(test, this.#call(Hook.START, masterId(master, channel), constant(0), constant(0))),
    );
  }

  /** Gives a master the bus. The local `saved` keeps the previous master, for `release`. */
  claim(master: number, saved: number, channel?: Expression): number[] {
    return [...this.#get("master"), ...setLocal(saved), ...masterId(master, channel), ...this.#set("master")];
  }

  release(saved: number): number[] {
    return [...local(saved), ...this.#set("master")];
  }

  /** Goes before a `call_indirect`, which has its arguments and then its slot on the stack. */
  portCall(port: PortSite, parameters: number, spare: number): number[] {
    return this.#withOperands(
      parameters + 1,
      spare,
      this.port(port, local(spare), port.on === "write" ? local(spare + 1) : undefined),
    );
  }

  #spill(locals: number[]): number[] {
    return locals.flatMap((index, at) => [...local(index), ...this.#set(SPILLS[at] as GlobalName)]);
  }

  #withOperands(count: number, spare: number, body: number[]): number[] {
    const locals = Array.from({ length: count }, (_, at) => spare + at);
    return [...locals.toReversed().flatMap(setLocal), ...body, ...locals.flatMap(local)];
  }

  #within(value: Expression, low: GlobalName, span: GlobalName): Expression {
    return [...subtract(value, this.#get(low)), ...this.#get(span), Op.I32_LT_U];
  }

  #call(kind: number, ...args: Expression[]): number[] {
    return [...constant(kind), ...args.flat(), ...callSlot(HOOK_SLOT, this.hookType)];
  }

  #get(name: GlobalName): Expression {
    return [Op.GLOBAL_GET, ...unsignedLeb(this.firstGlobal + GLOBALS.indexOf(name))];
  }

  #set(name: GlobalName): number[] {
    return [Op.GLOBAL_SET, ...unsignedLeb(this.firstGlobal + GLOBALS.indexOf(name))];
  }
}
