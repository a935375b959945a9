import { concatBytes } from "@noble/hashes/utils.js";
import { BinaryReader, BinaryReaderState, type IOperatorInformation } from "wasmparser";
import { MODULE_HEADER, Section, unsignedLeb } from "./encode.ts";
import type { Range } from "./outline.ts";

/** One instruction of a module. Its range is in file offsets. */
export interface Operator extends Range {
  code: number;
  /** The value of a constant, the offset of a load or store, the depth of a branch, or the index of what it names. */
  operand: number | undefined;
  brTable: number[] | undefined;
}

function operandOf(info: IOperatorInformation): number | undefined {
  if (typeof info.literal === "number") return info.literal;
  const index = info.localIndex ?? info.globalIndex ?? info.funcIndex ?? info.typeIndex;
  return index ?? info.memoryAddress?.offset ?? info.brDepth;
}

/** Decodes one function. The parser reads only whole modules, so the body is wrapped in one. */
export function operatorsOf(wasm: Uint8Array, { start, end }: Range): Operator[] {
  const entry = [1, ...unsignedLeb(end - start)];
  const head = [...MODULE_HEADER, Section.CODE, ...unsignedLeb(entry.length + end - start), ...entry];
  const module = concatBytes(Uint8Array.from(head), wasm.subarray(start, end));
  const reader = new BinaryReader();
  reader.setData(module.buffer, 0, module.length);
  const toFile = start - head.length;
  const operators: Operator[] = [];
  for (let at = 0; reader.read(); at = reader.position) {
    if (reader.state === BinaryReaderState.ERROR) throw reader.error;
    if (reader.state !== BinaryReaderState.CODE_OPERATOR) continue;
    const info = reader.result as IOperatorInformation;
    const { code, brTable } = info;
    operators.push({
      start: at + toFile,
      end: reader.position + toFile,
      code,
      operand: operandOf(info),
      brTable,
    });
  }
  return operators;
}
