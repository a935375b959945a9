import { concatBytes } from "@noble/hashes/utils.js";
import {
  BinaryReader,
  BinaryReaderState,
  type IOperatorInformation,
  type ISectionInformation,
} from "wasmparser";
import type { Tap } from "../libretro/description.ts";
import { Op, Section, unsignedLeb } from "./encode.ts";
import type { Insertion } from "./insertions.ts";
import { type Operator, plantTaps } from "./taps.ts";

/** Asyncify's "am I unwinding?" global. Only RetroArch's main loop ever sets it. */
const ASYNCIFY_STATE = 2;
const OPENS_BLOCK: number[] = [Op.BLOCK, Op.LOOP, Op.IF];

export interface PreparedBinary {
  wasm: Uint8Array;
  /** The first value of global 0, the stack pointer. The malloc heap starts here too. */
  stackTop: number;
}

/** Turns the stock binary into the one that romtab runs: no Asyncify checks, and the insertions and taps made. */
export function prepareBinary(stock: Uint8Array, insertions: Insertion[], taps: Tap[] = []): PreparedBinary {
  const bytes = stock.slice();
  const reader = new BinaryReader();
  reader.setData(bytes.buffer, 0, bytes.length);
  const unplaced = new Set(insertions);
  const places = new Set(insertions.map(({ at }) => at));
  const bodies: Uint8Array[] = [];
  const code = { start: 0, end: 0 };
  let stackTop: number | undefined;
  let pieces: Uint8Array[] = [];
  let pieceStart = 0;
  let operators: Operator[] = [];
  /** The insertion that awaits its `after`, and how many blocks have opened since. */
  let open: { after: number[]; depth: number } | undefined;
  const insert = (at: number, inserted: number[]) => {
    pieces.push(bytes.subarray(pieceStart, at), Uint8Array.from(inserted));
    pieceStart = at;
  };

  for (let at = 0; reader.read(); at = reader.position) {
    if (reader.state === BinaryReaderState.ERROR) throw reader.error;
    if (reader.state === BinaryReaderState.BEGIN_SECTION) {
      const { id } = reader.result as ISectionInformation;
      if (id === Section.CODE) code.start = at;
    } else if (reader.state === BinaryReaderState.INIT_EXPRESSION_OPERATOR) {
      stackTop ??= (reader.result as { literal: number }).literal;
    } else if (reader.state === BinaryReaderState.BEGIN_FUNCTION_BODY) {
      pieces = [];
      operators = [];
      // The reader takes the count of bodies together with the first one's size.
      pieceStart = afterLeb(bytes, bodies.length === 0 ? afterLeb(bytes, at) : at);
    } else if (reader.state === BinaryReaderState.CODE_OPERATOR) {
      // Two bytes for two: with the state a constant, the compiler drops every check.
      if (bytes[at] === Op.GLOBAL_GET && bytes[at + 1] === ASYNCIFY_STATE) bytes.set([Op.I32_CONST, 0], at);
      const { code: opcode, localIndex, brDepth } = reader.result as IOperatorInformation;
      if (taps.length > 0) operators.push({ at, code: opcode, index: localIndex ?? brDepth });
      for (const insertion of places.has(at) ? insertions.filter((other) => other.at === at) : []) {
        unplaced.delete(insertion);
        insert(at, insertion.before);
        if (insertion.after) open = { after: insertion.after, depth: 0 };
      }
      if (open) {
        open.depth = depthAfter(reader.result as IOperatorInformation, open.depth, at);
        if (open.depth > 0) continue;
        insert(reader.position, open.after);
        open = undefined;
      }
    } else if (reader.state === BinaryReaderState.END_FUNCTION_BODY) {
      code.end = reader.position;
      // Taps move code within a function, which one with insertions has already been cut at.
      if (pieces.length === 0) plantTaps(bytes, operators, taps);
      bodies.push(sized(concatBytes(...pieces, bytes.subarray(pieceStart, code.end))));
    }
  }

  if (unplaced.size > 0)
    throw new Error(`No instruction starts at offset ${[...unplaced].map(({ at }) => at).join(", ")}.`);
  if (stackTop === undefined) throw new Error("The binary has no stack pointer.");
  const codeSection = sized(concatBytes(Uint8Array.from(unsignedLeb(bodies.length)), ...bodies));
  const wasm = concatBytes(bytes.subarray(0, code.start + 1), codeSection, bytes.subarray(code.end));
  return { wasm, stackTop };
}

/** A block that is put around a loop would change where a branch out of the loop leads. */
function depthAfter({ code, brDepth, brTable }: IOperatorInformation, depth: number, at: number): number {
  if ((brTable ?? [brDepth ?? -1]).some((outward) => outward >= depth))
    throw new Error(`The branch at offset ${at} leaves a loop that is to be skipped.`);
  return depth + Number(OPENS_BLOCK.includes(code)) - Number(code === Op.END);
}

function afterLeb(bytes: Uint8Array, at: number): number {
  return at + bytes.subarray(at).findIndex((byte) => byte < 0x80) + 1;
}

function sized(body: Uint8Array): Uint8Array {
  return concatBytes(Uint8Array.from(unsignedLeb(body.length)), body);
}
