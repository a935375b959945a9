/** Turns a stock binary into the one that romtab runs. docs/cores.md says what is changed, and why. */
import { concatBytes } from "@noble/hashes/utils.js";
import type { CoreDescription } from "../libretro/description.ts";
import type { SiteMap } from "../libretro/runtime.ts";
import { Op, Section, unsignedLeb } from "../wasm/encode.ts";
import { type Operator, operatorsOf } from "../wasm/operators.ts";
import { type Outline, outlineOf, type Range, readLeb, tableOf } from "../wasm/outline.ts";
import { type Edit, type Insertion, insertionEdits } from "./insertions.ts";
import { type PrintTap, printInsertions } from "./print-taps.ts";
import { type TapSites, tapEdits } from "./taps.ts";

/** The global that says whether Asyncify is unwinding or rewinding. Only RetroArch's main loop ever sets it. */
const ASYNCIFY_STATE = 2;

/** What a core's folder asks of the build. Every offset is in the stock binary. */
export interface Changes extends Pick<CoreDescription, "taps" | "exposed"> {
  insertions: Insertion[];
  printTaps?: PrintTap[];
  tapSites?: TapSites;
  /** The index of each function that `exposed` names. */
  functions: Record<string, number>;
  /** The instructions that the debugger must be able to find in the prepared binary. */
  sites: number[];
}

export interface PreparedBinary {
  wasm: Uint8Array;
  /** The first value of global 0, the stack pointer. The malloc heap starts here too. */
  stackTop: number;
  sites: SiteMap;
}

/** Overwrites entries of the function table, which costs no more bytes than the stock binary has. */
function expose(wasm: Uint8Array, outline: Outline, { exposed = {}, functions }: Changes): void {
  const table = tableOf(wasm, outline);
  for (const [name, slot] of Object.entries(exposed)) {
    const [index, entry] = [functions[name], table.find((other) => other.slot === slot)];
    if (index === undefined || !entry || unsignedLeb(index).length !== entry.end - entry.start)
      throw new Error(`The function ${name} is unknown, or does not fit slot ${slot} of the table.`);
    wasm.set(unsignedLeb(index), entry.start);
  }
}

/** With the state a constant, the engine drops every check. Both instructions take two bytes. */
function removeAsyncify(wasm: Uint8Array, operators: Operator[]): void {
  for (const { start, code, operand } of operators)
    if (code === Op.GLOBAL_GET && operand === ASYNCIFY_STATE) wasm.set([Op.I32_CONST, 0], start);
}

function edited(wasm: Uint8Array, body: Range, edits: Edit[]): Uint8Array {
  const pieces = edits.flatMap(({ start, code }, nth) => [
    wasm.subarray(edits[nth - 1]?.end ?? body.start, start),
    Uint8Array.from(code),
  ]);
  return concatBytes(...pieces, wasm.subarray(edits.at(-1)?.end ?? body.start, body.end));
}

export function prepareBinary(stock: Uint8Array, changes: Changes): PreparedBinary {
  const wasm = stock.slice();
  const outline = outlineOf(wasm);
  const [code, globals] = [outline.sections.get(Section.CODE), outline.sections.get(Section.GLOBAL)];
  if (!code || !globals) throw new Error("The binary has no code, or no stack pointer.");
  expose(wasm, outline, changes);

  const sites: SiteMap = {};
  const insertions = [...changes.insertions, ...printInsertions(wasm, outline, changes.printTaps)];
  const unplaced = new Set([...changes.sites, ...insertions.map(({ at }) => at)]);
  const pieces: Uint8Array[] = [Uint8Array.from(unsignedLeb(outline.functions.length))];
  let length = unsignedLeb(outline.functions.length).length;
  for (const body of outline.functions) {
    const operators = operatorsOf(wasm, body);
    removeAsyncify(wasm, operators);
    const inserted = insertionEdits(operators, insertions);
    // Taps remove dead code, which could hold an insertion, so a function gets only one kind of edit.
    const edits =
      inserted.length > 0 ? inserted : tapEdits(wasm, outline, operators, changes.taps, changes.tapSites);
    edits.sort((a, b) => a.start - b.start);
    const bytes = edited(wasm, body, edits);
    const size = unsignedLeb(bytes.length);
    for (const { start, end } of operators.filter((operator) => unplaced.delete(operator.start))) {
      const before = edited(
        wasm,
        { start: body.start, end: start },
        edits.filter((edit) => edit.end <= start),
      );
      sites[start] = { at: length + size.length + before.length, bytes: [...wasm.subarray(start, end)] };
    }
    pieces.push(Uint8Array.from(size), bytes);
    length += size.length + bytes.length;
  }
  if (unplaced.size > 0) throw new Error(`No instruction starts at offset ${[...unplaced].join(", ")}.`);

  const head = concatBytes(wasm.subarray(0, code.at + 1), Uint8Array.from(unsignedLeb(length)));
  for (const site of Object.values(sites)) site.at += head.length;
  // The count of globals is followed by the first one's type, its mutability and `i32.const`.
  const [stackTop] = readLeb(wasm, readLeb(wasm, globals.start)[1] + 3);
  return { wasm: concatBytes(head, concatBytes(...pieces), wasm.subarray(code.end)), stackTop, sites };
}
