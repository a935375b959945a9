/** Adds the instrumentation to a prepared core. It uses no byte of the heap, so a snapshot of either core restores in the other. */
import { utf8ToBytes } from "@noble/hashes/utils.js";
import { holds } from "../../base/bytes.ts";
import { CallError } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import { TimeSlicer } from "../../base/time-slicer.ts";
import type { SiteMap } from "../libretro/runtime.ts";
import { constant, I32, Kind, MODULE_HEADER, NO_RESULT, Op, Section, unsignedLeb } from "../wasm/encode.ts";
import { operatorsOf } from "../wasm/operators.ts";
import { type FunctionBody, integerType, type Outline, outlineOf, readLeb } from "../wasm/outline.ts";
import type { Direction, Instrumentation, Site } from "./description.ts";
import { GLOBALS, InjectedCode } from "./injected-code.ts";

type Piece = ArrayLike<number>;

/** The locals added for an instruction's operands. Two more keep the bus's master from before the function and before a site. */
const OPERAND_LOCALS = 6;
/** `memory.copy` and `memory.fill`. */
const BULK_STORES = [0xfc0a, 0xfc0b];
/** How many parameters and results a handler of the bus has. */
const HANDLER_TYPES: Record<Direction, [number, number]> = { read: [1, 1], write: [2, 0] };
const MUTABLE = 1;
const NO_LOCALS = 0;
export const STACK_POINTER = "stackPointer";
/** The function that an instrumented core gains and exports, which evaluates its clock's counter. */
export const READ_COUNTER = "readCounter";

const LOAD_SIZES: Record<number, number> = {
  [Op.I32_LOAD]: 4,
  [Op.I32_LOAD8_S]: 1,
  [Op.I32_LOAD8_U]: 1,
  [Op.I32_LOAD16_S]: 2,
  [Op.I32_LOAD16_U]: 2,
};
const STORE_SIZES: Record<number, number> = { [Op.I32_STORE]: 4, [Op.I32_STORE8]: 1, [Op.I32_STORE16]: 2 };

function join(pieces: Piece[]): Uint8Array<ArrayBuffer> {
  const joined = new Uint8Array(pieces.reduce((sum, { length }) => sum + length, 0));
  pieces.reduce((at, piece) => {
    joined.set(piece, at);
    return at + piece.length;
  }, 0);
  return joined;
}

function sized(pieces: Piece[]): Piece[] {
  return [unsignedLeb(pieces.reduce((sum, { length }) => sum + length, 0)), ...pieces];
}

/** A vector, with more items at its end. */
function extended(vector: Uint8Array, items: number[][]): Piece[] {
  const [count, start] = readLeb(vector, 0);
  return [unsignedLeb(count + items.length), vector.subarray(start), items.flat()];
}

/** A body starts with a vector of its locals, each entry a count and a type. */
function countLocals(body: Uint8Array): number {
  let [entries, at] = readLeb(body, 0);
  let locals = 0;
  for (; entries > 0; entries--) {
    const [count, type] = readLeb(body, at);
    locals += count;
    at = type + 1;
  }
  return locals;
}

class Rewriter {
  readonly outline: Outline;
  readonly #slicer = new TimeSlicer();
  readonly #code: InjectedCode;
  readonly #codeAtOffset = new Map<number, number[]>();
  readonly #codeAtEntry = new Map<number, number[]>();
  readonly #masterAtOffset = new Map<number, number>();

  constructor(
    private readonly wasm: Uint8Array,
    private readonly instrumentation: Instrumentation,
    private readonly sites: SiteMap,
  ) {
    this.outline = outlineOf(wasm);
    this.#code = new InjectedCode(
      this.outline.globals,
      integerType(this.outline, 4, 0),
      instrumentation.clock.counter,
      instrumentation.romReads?.busImage?.bank,
    );
    for (const tally of instrumentation.clock.tallies) this.#plan(tally, this.#code.tally(tally));
    const flowTypes = { find: integerType(this.outline, 3, 1), record: integerType(this.outline, 4, 1) };
    for (const [index, site] of instrumentation.instructions.entries()) {
      this.#plan(site, this.#code.instruction(site, index));
      this.#plan(site, this.#code.flow(site, index, instrumentation.flow, flowTypes));
    }
    for (const port of instrumentation.ports)
      if ("address" in port) this.#plan(port, this.#code.port(port, port.address, port.value));
    for (const [index, { sites = [], starts = [] }] of (instrumentation.masters ?? []).entries()) {
      for (const start of starts) this.#plan(start, this.#code.start(index, start.channel, start.when));
      for (const at of sites) {
        this.#plan({ at }, []);
        this.#masterAtOffset.set(this.#locate(at), index);
      }
    }
  }

  async codeSection(): Promise<Piece[]> {
    const bodies: Piece[] = [];
    for (const entry of this.outline.functions) {
      if (this.#slicer.isDue) await this.#slicer.yield();
      bodies.push(join(sized(await this.#body(entry))));
    }
    const readCounter = join(sized([[NO_LOCALS, ...this.instrumentation.clock.counter, Op.END]]));
    return [unsignedLeb(bodies.length + 1), join(bodies), readCounter];
  }

  /** Finds an instruction of the stock binary in the prepared one. */
  #locate(stockOffset: number): number {
    const site = this.sites[stockOffset];
    if (site && holds(this.wasm, site.at, site.bytes)) return site.at;
    throw new CallError(
      `This core is not the build that the debugger knows: it differs at offset ${formatAddress(stockOffset)}. Run "npm run setup".`,
      500,
    );
  }

  #plan(site: Site, code: number[]): void {
    const [planned, key] =
      "entry" in site ? [this.#codeAtEntry, site.entry] : [this.#codeAtOffset, this.#locate(site.at)];
    planned.set(key, [...(planned.get(key) ?? []), ...code]);
  }

  async #body({ index, type, start, end }: FunctionBody): Promise<Piece[]> {
    const { instrumentation, outline } = this;
    const body = this.wasm.subarray(start, end);
    const hasStores = instrumentation.stores === "all" || instrumentation.stores.includes(index);
    const hasLoads = instrumentation.loads.includes(index);
    const calls = instrumentation.ports.flatMap((port) =>
      "functions" in port && port.functions.includes(index) ? [port] : [],
    );
    const compares = instrumentation.comparisons?.functions.includes(index);
    const master = instrumentation.masters?.findIndex(({ functions }) => functions?.includes(index)) ?? -1;
    if (
      !hasStores &&
      !hasLoads &&
      !compares &&
      master < 0 &&
      !this.#codeAtEntry.has(index) &&
      calls.length === 0 &&
      ![...this.#codeAtOffset.keys()].some((at) => at >= start && at < end)
    )
      return [body];

    const operators = operatorsOf(body, { start: 0, end: body.length });
    const spare = (outline.types[type]?.parameters ?? 0) + countLocals(body);
    let copied = operators[0]?.start ?? 0;
    const pieces = extended(body.subarray(0, copied), [[OPERAND_LOCALS + 2, I32]]);
    const insert = (at: number, code: number[] | undefined) => {
      if (!code) return;
      pieces.push(body.subarray(copied, at), code);
      copied = at;
    };
    const [beforeFunction, beforeSite] = [spare + OPERAND_LOCALS, spare + OPERAND_LOCALS + 1];
    insert(copied, this.#codeAtEntry.get(index));
    if (master >= 0) {
      // The body goes in a block, so that a branch out of it passes the release too.
      const claim = this.#code.claim(master, beforeFunction, instrumentation.masters?.[master]?.channel);
      insert(copied, [...claim, Op.BLOCK, outline.types[type]?.results ? I32 : NO_RESULT]);
    }
    for (const { start: at, end: next, code: opcode, operand = 0 } of operators) {
      // A CPU's interpreter can be one function that takes a second.
      if (at % 0x400 === 0 && this.#slicer.isDue) await this.#slicer.yield();
      insert(at, this.#codeAtOffset.get(start + at));
      const siteOf = this.#masterAtOffset.get(start + at);
      const isSite = siteOf !== undefined;
      if (isSite) insert(at, this.#code.claim(siteOf, beforeSite));
      const watch = (kind: "LOAD" | "STORE" | "COMPARISON", size: number | undefined) =>
        insert(at, size ? this.#code.access(kind, operand, size, spare) : undefined);
      if (hasLoads || isSite) watch("LOAD", LOAD_SIZES[opcode]);
      if (compares) watch("COMPARISON", LOAD_SIZES[opcode]);
      if (hasStores || isSite) {
        watch("STORE", STORE_SIZES[opcode]);
        if (BULK_STORES.includes(opcode)) insert(at, this.#code.bulkStore(spare));
      }
      const call =
        opcode === Op.CALL_INDIRECT &&
        calls.find(({ on }) => operand === integerType(outline, ...HANDLER_TYPES[on]));
      if (call) insert(at, this.#code.portCall(call, HANDLER_TYPES[call.on][0], spare));
      if (master >= 0 && opcode === Op.RETURN) insert(at, this.#code.release(beforeFunction));
      if (isSite) insert(next, this.#code.release(beforeSite));
    }
    if (master >= 0) insert(body.length - 1, [Op.END, ...this.#code.release(beforeFunction)]);
    return [join([...pieces, body.subarray(copied)])];
  }
}

export async function instrument(
  wasm: Uint8Array,
  instrumentation: Instrumentation,
  sites: SiteMap,
): Promise<Uint8Array<ArrayBuffer>> {
  const rewriter = new Rewriter(wasm, instrumentation, sites);
  const code = await rewriter.codeSection();
  const { sections, globals, functions } = rewriter.outline;
  const exported = (name: string, index: number, kind: number = Kind.GLOBAL) => [
    name.length,
    ...utf8ToBytes(name),
    kind,
    ...unsignedLeb(index),
  ];
  const changes: Record<number, (contents: Uint8Array) => Piece[]> = {
    [Section.FUNCTION]: (contents) => extended(contents, [unsignedLeb(integerType(rewriter.outline, 0, 1))]),
    [Section.GLOBAL]: (contents) =>
      extended(
        contents,
        GLOBALS.map((name) => [I32, MUTABLE, ...constant(name === "callAt" ? -1 : 0), Op.END]),
      ),
    [Section.EXPORT]: (contents) =>
      extended(contents, [
        exported(STACK_POINTER, 0),
        exported(READ_COUNTER, (functions.at(-1)?.index ?? 0) + 1, Kind.FUNCTION),
        ...GLOBALS.map((name, at) => exported(name, globals + at)),
      ]),
    [Section.CODE]: () => code,
  };
  const rewritten = [...sections].flatMap(([id, { at, start, end }]) => {
    const change = changes[id];
    return change ? [[id], ...sized(change(wasm.subarray(start, end)))] : [wasm.subarray(at, end)];
  });
  return join([MODULE_HEADER, ...rewritten]);
}
