import { concatBytes } from "@noble/hashes/utils.js";
import { BinaryReader, BinaryReaderState, type ISectionInformation } from "wasmparser";
import { PAD_READ_FLAG } from "../libretro/api.ts";
import type { PadRead } from "../libretro/description.ts";
import { constant, NO_RESULT, Op, Section, unsignedLeb } from "./encode.ts";

/** Asyncify's "am I unwinding?" global. Only RetroArch's main loop ever sets it. */
const ASYNCIFY_STATE = 2;
const SET_PAD_READ_FLAG = Uint8Array.of(Op.I32_CONST, PAD_READ_FLAG, Op.I32_CONST, 1, Op.I32_STORE8, 0, 0);

export interface PreparedBinary {
  wasm: Uint8Array;
  /** The first value of global 0, the stack pointer. The malloc heap starts here too. */
  stackTop: number;
}

/** Turns the stock binary into the one that romtab runs: no Asyncify checks, and pad reads flagged. */
export function prepareBinary(stock: Uint8Array, padReads: PadRead[]): PreparedBinary {
  const bytes = stock.slice();
  const reader = new BinaryReader();
  reader.setData(bytes.buffer, 0, bytes.length);
  const unplaced = new Map(padReads.map(flagCode));
  const bodies: Uint8Array[] = [];
  const code = { start: 0, end: 0 };
  let stackTop: number | undefined;
  let pieces: Uint8Array[] = [];
  let pieceStart = 0;

  for (let at = 0; reader.read(); at = reader.position) {
    if (reader.state === BinaryReaderState.ERROR) throw reader.error;
    if (reader.state === BinaryReaderState.BEGIN_SECTION) {
      const { id } = reader.result as ISectionInformation;
      if (id === Section.CODE) code.start = at;
    } else if (reader.state === BinaryReaderState.INIT_EXPRESSION_OPERATOR) {
      stackTop ??= (reader.result as { literal: number }).literal;
    } else if (reader.state === BinaryReaderState.BEGIN_FUNCTION_BODY) {
      pieces = [];
      // The reader takes the count of bodies together with the first one's size.
      pieceStart = afterLeb(bytes, bodies.length === 0 ? afterLeb(bytes, at) : at);
    } else if (reader.state === BinaryReaderState.CODE_OPERATOR) {
      // Two bytes for two: with the state a constant, the compiler drops every check.
      if (bytes[at] === Op.GLOBAL_GET && bytes[at + 1] === ASYNCIFY_STATE) bytes.set([Op.I32_CONST, 0], at);
      const inserted = unplaced.get(at);
      if (inserted) {
        unplaced.delete(at);
        pieces.push(bytes.subarray(pieceStart, at), inserted);
        pieceStart = at;
      }
    } else if (reader.state === BinaryReaderState.END_FUNCTION_BODY) {
      code.end = reader.position;
      bodies.push(sized(concatBytes(...pieces, bytes.subarray(pieceStart, code.end))));
    }
  }

  if (unplaced.size > 0)
    throw new Error(`No instruction starts at offset ${[...unplaced.keys()].join(", ")}.`);
  if (stackTop === undefined) throw new Error("The binary has no stack pointer.");
  const codeSection = sized(concatBytes(Uint8Array.from(unsignedLeb(bodies.length)), ...bodies));
  const wasm = concatBytes(bytes.subarray(0, code.start + 1), codeSection, bytes.subarray(code.end));
  return { wasm, stackTop };
}

function flagCode(read: PadRead): [number, Uint8Array] {
  if (typeof read === "number") return [read, SET_PAD_READ_FLAG];
  const flagIf = (address: number) => [
    Op.LOCAL_GET,
    read.local,
    ...constant(address),
    Op.I32_EQ,
    Op.IF,
    NO_RESULT,
    ...SET_PAD_READ_FLAG,
    Op.END,
  ];
  return [read.at, Uint8Array.from(read.addresses.flatMap(flagIf))];
}

function afterLeb(bytes: Uint8Array, at: number): number {
  return at + bytes.subarray(at).findIndex((byte) => byte < 0x80) + 1;
}

function sized(body: Uint8Array): Uint8Array {
  return concatBytes(Uint8Array.from(unsignedLeb(body.length)), body);
}
