/** Turns assembly source into bytes, for any CPU. docs/reference/assembler.md describes the language. */

import { CallError, quote } from "../../base/errors.ts";
import { limits } from "../../base/limits.ts";
import type { InstructionSet, Mode } from "../instructions/instruction.ts";
import { loadDialect } from "./dialects.ts";
import type { Dialect, TrackedMode } from "./encoder.ts";
import { UnknownName } from "./names.ts";
import { type AssemblyOptions, Pass } from "./pass.ts";
import { parseSource } from "./source.ts";

export interface Assembly {
  bytes: Uint8Array;
  labels: Record<string, number>;
  /** Each statement that gave bytes, with the mode that it starts in. */
  lines: {
    line: number;
    text: string;
    address: number;
    length: number;
    mode: Mode;
    isInstruction: boolean;
  }[];
  /** The mode after the last statement. */
  mode: Mode;
  /** What could not be known, and was relied on. */
  notes: string[];
}

/** Throws one `CallError` for all the faults, which are also in its `details.errors`. */
export type Assembler = (source: string, options: AssemblyOptions) => Assembly;

const MAX_PASSES = 20;
const MAX_SHOWN = 10;

const withoutStack = ({ stack: _, ...mode }: TrackedMode): Mode => mode;

function errorOf({ faults, names }: Pass): CallError {
  const errors = [...faults].slice(0, MAX_SHOWN).map(([{ line, text }, fault]) => ({
    line,
    text: text.slice(0, 200),
    message: fault.message + (fault instanceof UnknownName ? names.adviceOn(fault.unknown) : ""),
  }));
  const lines = errors.map(({ line, text, message }) => `Line ${line}, ${quote(text)}: ${message}`);
  if (faults.size > MAX_SHOWN) lines.push(`There are ${faults.size - MAX_SHOWN} more.`);
  return new CallError(lines.join("\n"), 400, { errors });
}

function assemble(dialect: Dialect, source: string, options: AssemblyOptions): Assembly {
  if (source.length > limits.assemblyCharacters)
    throw new CallError(`The source can have ${limits.assemblyCharacters} characters at most.`);
  const entries = parseSource(source, dialect);
  let pass = new Pass(entries, dialect, options);
  let isSettled = false;
  for (let count = 1; count < MAX_PASSES && !isSettled; count++) {
    pass = new Pass(entries, dialect, options, pass);
    isSettled = pass.isSettled;
  }
  if (pass.faults.size > 0) throw errorOf(pass);
  if (!isSettled)
    throw new CallError(
      `The labels still move after ${MAX_PASSES} passes. Look for a size that depends on a label after it.`,
    );
  return {
    bytes: Uint8Array.from(pass.pieces.flatMap(({ bytes }) => bytes)),
    labels: pass.names.labels,
    lines: pass.pieces.map(({ entry: { line, text }, address, bytes, mode, isInstruction }) => ({
      line,
      text,
      address,
      length: bytes.length,
      mode: withoutStack(mode),
      isInstruction,
    })),
    mode: withoutStack(pass.mode),
    notes: [...pass.notes]
      .slice(0, MAX_SHOWN)
      .map(([{ line, text }, note]) => `Line ${line}, ${quote(text)}: ${note}`),
  };
}

export async function loadAssembler(set: InstructionSet): Promise<Assembler> {
  const dialect = await loadDialect(set);
  return (source, options) => assemble(dialect, source, options);
}
