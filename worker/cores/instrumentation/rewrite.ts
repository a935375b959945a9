/** Turns a core into one with probes. It touches no byte of the heap, so a snapshot of either restores in the other. */
import { utf8ToBytes } from "@noble/hashes/utils.js";
import { hex } from "@scure/base";
import { BinaryReader, BinaryReaderState } from "wasmparser";
import { holds } from "../../base/bytes.ts";
import { CallError } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import { constant, I32, Kind, MODULE_HEADER, NO_RESULT, Op, Section, unsignedLeb } from "../wasm/encode.ts";
import { type Outline, outlineOf, readLeb } from "../wasm/outline.ts";
import type { Entry, Instrumentation, Site } from "./description.ts";
import { GLOBALS, InjectedCode } from "./injected-code.ts";

type Piece = ArrayLike<number>;

/** Locals for an instruction's operands. Two more keep who had the bus: before the function, and before a site. */
const OPERAND_LOCALS = 6;
/** `memory.copy` and `memory.fill`. */
const BULK_STORES = [
  [0xfc, 0x0a],
  [0xfc, 0x0b],
];
const MUTABLE = 1;
export const STACK_POINTER = "stackPointer";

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

/** Where each instruction of a function's body starts, and how many locals it declares. */
function parseBody(body: Uint8Array): { starts: number[]; locals: number } {
  const module = join([MODULE_HEADER, [Section.CODE], ...sized([[1], ...sized([body])])]);
  const reader = new BinaryReader();
  reader.setData(module.buffer, 0, module.length);
  const parsed = { starts: [] as number[], locals: 0 };
  for (let at = 0; reader.read(); at = reader.position) {
    if (reader.state === BinaryReaderState.CODE_OPERATOR)
      parsed.starts.push(at - (module.length - body.length));
    if (reader.state === BinaryReaderState.BEGIN_FUNCTION_BODY)
      parsed.locals = (reader.result as { locals: { count: number }[] }).locals.reduce(
        (sum, { count }) => sum + count,
        0,
      );
  }
  return parsed;
}

class Rewriter {
  readonly outline: Outline;
  readonly #code: InjectedCode;
  readonly #unplaced = new Map<number, number[]>();
  /** By function. */
  readonly #atEntries = new Map<number, number[]>();
  /** By offset, an index of `masters`. */
  readonly #masterSites = new Map<number, number>();

  constructor(
    private readonly wasm: Uint8Array,
    private readonly instrumentation: Instrumentation,
  ) {
    this.outline = outlineOf(wasm);
    const hookType = this.outline.types.findIndex(
      ({ parameters, isAllIntegers, results }) => parameters === 4 && isAllIntegers && results === 0,
    );
    this.#code = new InjectedCode(this.outline.globals, hookType);
    for (const [index, site] of instrumentation.instructions.entries())
      this.#plan(site, this.#code.instruction(site, index));
    for (const port of instrumentation.ports)
      if ("address" in port) this.#plan(port, this.#code.port(port.on, port.size, port.address, port.value));
    for (const [index, { sites = [], starts = [] }] of (instrumentation.masters ?? []).entries()) {
      for (const start of starts) this.#plan(start, this.#code.start(index, start.channel, start.when));
      for (const site of sites) {
        this.#plan(site, []);
        this.#masterSites.set(site.at, index);
      }
    }
  }

  codeSection(): Piece[] {
    const bodies = this.outline.functions.map((entry) => join(sized(this.#body(entry))));
    const [missed] = this.#unplaced.keys();
    if (missed !== undefined) throw mismatch(missed);
    return [unsignedLeb(bodies.length), join(bodies)];
  }

  #plan(site: Site | Entry, code: number[]): void {
    if ("entry" in site) {
      this.#atEntries.set(site.entry, [...(this.#atEntries.get(site.entry) ?? []), ...code]);
      return;
    }
    const { at, expect } = site;
    if (!holds(this.wasm, at, [...hex.decode(expect.replaceAll(" ", ""))])) throw mismatch(at);
    this.#unplaced.set(at, [...(this.#unplaced.get(at) ?? []), ...code]);
  }

  #body({ index, type, start, end }: Outline["functions"][number]): Piece[] {
    const { instrumentation, outline } = this;
    const body = this.wasm.subarray(start, end);
    const [hasStores, hasLoads] = [instrumentation.stores, instrumentation.loads].map((ranges) =>
      ranges.some(([first, last]) => index >= first && index <= last),
    );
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
      !this.#atEntries.has(index) &&
      calls.length === 0 &&
      ![...this.#unplaced.keys()].some((at) => at >= start && at < end)
    )
      return [body];

    const { starts, locals } = parseBody(body);
    const spare = (outline.types[type]?.parameters ?? 0) + locals;
    let copied = starts[0] ?? body.length - 1;
    const pieces = extended(body.subarray(0, copied), [[OPERAND_LOCALS + 2, I32]]);
    const insert = (at: number, code: number[] | undefined) => {
      if (!code) return;
      pieces.push(body.subarray(copied, at), code);
      copied = at;
    };
    const [beforeFunction, beforeSite] = [spare + OPERAND_LOCALS, spare + OPERAND_LOCALS + 1];
    insert(copied, this.#atEntries.get(index));
    if (master >= 0) {
      // The body goes in a block, so that a branch out of it passes the release too.
      const claim = this.#code.claim(master, beforeFunction, instrumentation.masters?.[master]?.channel);
      insert(copied, [...claim, Op.BLOCK, outline.types[type]?.results ? I32 : NO_RESULT]);
    }
    for (const [nth, at] of starts.entries()) {
      insert(at, this.#unplaced.get(start + at));
      this.#unplaced.delete(start + at);
      const opcode = body[at] as number;
      const siteOf = this.#masterSites.get(start + at);
      const isSite = siteOf !== undefined;
      if (isSite) insert(at, this.#code.claim(siteOf, beforeSite));
      const watch = (kind: "LOAD" | "STORE" | "COMPARISON", size: number | undefined) =>
        insert(at, size ? this.#code.access(kind, readLeb(body, at + 2)[0], size, spare) : undefined);
      if (hasLoads || isSite) watch("LOAD", LOAD_SIZES[opcode]);
      if (compares) watch("COMPARISON", LOAD_SIZES[opcode]);
      if (hasStores || isSite) {
        watch("STORE", STORE_SIZES[opcode]);
        if (BULK_STORES.some((bytes) => opcode === bytes[0] && holds(body, at, bytes)))
          insert(at, this.#code.bulkStore(spare));
      }
      const call =
        opcode === Op.CALL_INDIRECT && calls.find(({ callType }) => callType === readLeb(body, at + 1)[0]);
      if (call)
        insert(
          at,
          this.#code.portCall(call.on, call.size, outline.types[call.callType]?.parameters ?? 0, spare),
        );
      if (master >= 0 && opcode === Op.RETURN) insert(at, this.#code.release(beforeFunction));
      if (isSite) insert(starts[nth + 1] as number, this.#code.release(beforeSite));
    }
    if (master >= 0) insert(body.length - 1, [Op.END, ...this.#code.release(beforeFunction)]);
    return [join([...pieces, body.subarray(copied)])];
  }
}

function mismatch(at: number): CallError {
  return new CallError(
    `This core is not the build that the debugger knows: it differs at offset ${formatAddress(at)}. Run "npm run setup".`,
    500,
  );
}

export function instrument(wasm: Uint8Array, instrumentation: Instrumentation): Uint8Array<ArrayBuffer> {
  const rewriter = new Rewriter(wasm, instrumentation);
  const { sections, globals } = rewriter.outline;
  const exported = (name: string, index: number) => [
    name.length,
    ...utf8ToBytes(name),
    Kind.GLOBAL,
    ...unsignedLeb(index),
  ];
  const changes: Record<number, (contents: Uint8Array) => Piece[]> = {
    [Section.GLOBAL]: (contents) =>
      extended(
        contents,
        GLOBALS.map((name) => [I32, MUTABLE, ...constant(name === "callAt" ? -1 : 0), Op.END]),
      ),
    [Section.EXPORT]: (contents) =>
      extended(contents, [
        exported(STACK_POINTER, 0),
        ...GLOBALS.map((name, at) => exported(name, globals + at)),
      ]),
    [Section.CODE]: () => rewriter.codeSection(),
  };
  const rewritten = [...sections].flatMap(([id, { at, start, end }]) => {
    const change = changes[id];
    return change ? [[id], ...sized(change(wasm.subarray(start, end)))] : [wasm.subarray(at, end)];
  });
  return join([MODULE_HEADER, ...rewritten]);
}
