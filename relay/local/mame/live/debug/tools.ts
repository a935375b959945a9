import type { MameTool } from "../../declare/tool.ts";
import { device, instructionCount, maxFrames } from "../fields.ts";
import { liveOp } from "../live-tool.ts";
import { codeOps } from "./code-ops.ts";
import { Cpu } from "./cpu.ts";
import { DebugRunner, describeStop, type StepKind } from "./debug-runner.ts";
import { pointOps } from "./point-ops.ts";
import { rowsOp, runToPcTools } from "./run-to-pc-tools.ts";

function stepOp(kind: StepKind) {
  return liveOp({ count: instructionCount(100_000, 1), maxFrames, device }, async (context, args) => {
    const cpu = await Cpu.find(context.mame, args.device);
    const runner = new DebugRunner(context, cpu, args.maxFrames);
    const { reason, steps } = await runner.step(kind, args.count);
    const stop = await describeStop(cpu, reason, steps === args.count ? kind : undefined);
    return { ...stop, steps, framesRun: runner.framesRun };
  });
}

const resume = liveOp({ maxFrames, device }, async (context, args) => {
  const cpu = await Cpu.find(context.mame, args.device);
  const runner = new DebugRunner(context, cpu, args.maxFrames);
  return { ...(await describeStop(cpu, await runner.resume())), framesRun: runner.framesRun };
});

const status = liveOp({ device }, async ({ mame }, args) =>
  describeStop(await Cpu.find(mame, args.device), mame.bridge.atStop ? "debugger" : undefined),
);

const debug: MameTool = {
  name: "mame_debug",
  description: `Debug the live MAME's CPUs. Needs mame_launch with "debug": true.
add: a breakpoint or watchpoint, which also stops mame_run_frames and free running. "condition" is an expression of registers and memory (u8[...], s16[...]); a watchpoint's also has "value" and "address". list, remove.
continue: run until one hits, or for "maxFrames". "stopped" says why; "hit" has the accessing instruction, while "pc" and "registers" are of the CPU that stopped, before its next one. status: the same without running.
step, stepOver, stepOut: "count" of them (default 1). stepOut ends after the next return, which can be an interrupt's.
disassemble: "count" instructions (default 16) from "address" or the PC.
history: the last "count" instructions (default 16), oldest first, disassembled from memory as it is now. After op record each has the registers from before it ran; recording covers one CPU and slows MAME to a few frames a second.
rows: further pages of mame_run_from_reset_until_pc_and_trace.`,
  example: { op: "add", on: "write", address: "0xF00000", length: 2, condition: "value > 100" },
  ops: {
    ...pointOps,
    continue: resume,
    status,
    step: stepOp("step"),
    stepOver: stepOp("stepOver"),
    stepOut: stepOp("stepOut"),
    ...codeOps,
    rows: rowsOp,
  },
};

export const debugTools: MameTool[] = [debug, ...runToPcTools];
