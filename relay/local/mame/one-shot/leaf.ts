/** Records test vectors for a leaf function, which here is one that reads a variable and writes it back. */
import * as z from "zod";
import { integer } from "../../../../worker/base/calls/fields.ts";
import { CallError, quote } from "../../../../worker/base/errors.ts";
import { hexDigits } from "../../../../worker/base/hex.ts";
import { busAddress } from "../declare/fields.ts";
import { withSynonym } from "../declare/synonyms.ts";
import { mameTool } from "../declare/tool.ts";
import { inputParameters, label, MAX_FRAMES, tapArguments } from "./fields.ts";
import { runJob } from "./job.ts";
import { okOrError } from "./run.ts";

const MAX_INPUTS = 65_536;

interface Captured {
  vectors: { input: number; output: number; regs: number[]; ccr: number }[];
  reads: number;
  writes: number;
  unknownRegisters: string[];
  flags: { register: string; mask: number };
}

const shape = {
  entryPc: busAddress.describe("The function's first instruction"),
  varAddress: busAddress.describe("The variable that it reads and writes back"),
  inputs: z
    .array(integer(Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER))
    .min(1)
    .max(MAX_INPUTS)
    .describe("One for each call, masked to the width"),
  width: integer(1, 4)
    .refine((width) => width !== 3, "Give 1, 2 or 4")
    .default(2)
    .describe("The variable's bytes: 1, 2 or 4. Default 2"),
  pcLow: busAddress.optional().describe("The lowest PC inside the function. Default entryPc - 2"),
  pcHigh: busAddress.optional().describe("The highest. Default entryPc + 0x40"),
  regs: z.array(label).max(64).default([]).describe('Registers to record, such as ["D0"]'),
  flagsRegister: label.optional().describe(`The source of "ccr". Default: the CPU's flags`),
  flagsMask: integer(0, 0xffffffff)
    .optional()
    .describe("Its bits to keep. Default: all the flags, or 0x1F of a 68000's SR"),
  frameCap: integer(1, MAX_FRAMES).default(1500).describe("Give up after this many frames. Default 1500"),
  ...tapArguments,
};

function whyIncomplete(
  { vectors, reads, writes }: Captured,
  wanted: number,
  frames: number,
): string | undefined {
  if (vectors.length === wanted) return undefined;
  const fix =
    vectors.length > 0
      ? 'Raise "maxFrames".'
      : 'Check "varAddress", "width", "pcLow" and "pcHigh", and that the game calls the function: it may need "injectPreset" or "inputSchedule".';
  return `Only ${vectors.length} of ${wanted} inputs were captured in ${frames} frames; the function read the variable ${reads} times and wrote it ${writes} times. ${fix}`;
}

const captureLeaf = mameTool(
  {
    name: "capture_leaf_io",
    description:
      "Makes test vectors for a function that reads a variable and writes it back. Runs the system from power-on; the game must call the function itself. Each read of the variable from inside the function gets the current input, and each write records a vector and moves to the next input. Registers and flags are sampled during that write, not at the return, and the write still reaches memory.",
    example: {
      system: "superman",
      entryPc: "0x1000",
      varAddress: "0xF00010",
      inputs: [0, 1, 65535],
      regs: ["D0"],
    },
  },
  shape,
  async (context, args) => {
    const { entryPc, varAddress, width, regs, frameCap, device, flagsRegister, flagsMask } = args;
    const { pcLow = Math.max(0, entryPc - 2), pcHigh = entryPc + 0x40 } = args;
    if (pcHigh < pcLow) throw new CallError('"pcHigh" must not be below "pcLow".');
    const inputs = args.inputs.map((input) => Number(BigInt.asUintN(8 * width, BigInt(input))));
    const target = { entryPc, varAddress, width, regs };
    const sampling = { device, pcLow, pcHigh, flagsRegister, flagsMask };
    const { fields, logExists, result, error } = await runJob<Captured>(context, args, {
      script: "leaf",
      kind: `leaf_${hexDigits(entryPc, 6)}`,
      frames: frameCap,
      parameters: { ...target, ...sampling, inputs, ...inputParameters(args, frameCap) },
    });
    const vectors = (result?.vectors ?? []).map(({ input, output, regs: values, ccr }) => ({
      input,
      output,
      regs: Object.fromEntries(regs.map((name, index) => [name, values[index]])),
      ccr,
    }));
    const outcome = okOrError(error ?? (result && whyIncomplete(result, inputs.length, frameCap)));
    const notes = result?.unknownRegisters.map(
      (name) => `The CPU has no register ${quote(name)}, so it reads as 0.`,
    );
    return {
      ...fields,
      ...target,
      ...outcome,
      flags: result?.flags,
      capture: { logExists, complete: outcome.ok, ...(logExists && { count: vectors.length }), vectors },
      ...(notes?.length && { notes }),
    };
  },
);

export const captureLeafIo = withSynonym(captureLeaf, "maxFrames", "frameCap");
