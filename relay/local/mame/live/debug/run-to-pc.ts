/** Runs to an instruction, and records the state before it and after each step from there. */
import * as z from "zod";
import type { Answer } from "../../../../../worker/base/calls/declare.ts";
import { integer, record } from "../../../../../worker/base/calls/fields.ts";
import { CallError } from "../../../../../worker/base/errors.ts";
import { formatAddress } from "../../../../../worker/base/hex.ts";
import { busAddress } from "../../declare/fields.ts";
import { device, int32, maxFrames, type Span } from "../fields.ts";
import type { LiveContext } from "../live-tool.ts";
import { Cpu } from "./cpu.ts";
import { DebugRunner, describeStop, type StopReason } from "./debug-runner.ts";
import { literal } from "./expression.ts";

/** The states before and after must fit in one result. */
const MAX_MEMORY_BYTES = 1024;

export const registerValues = z.record(z.string(), int32).default({});

export const targetArguments = {
  targetPc: busAddress.describe("The instruction's address"),
  memory: z
    .array(record({ addr: busAddress, len: integer(1, MAX_MEMORY_BYTES).default(1) }))
    .max(16)
    .default([])
    .describe(`Bytes to note with each state, ${MAX_MEMORY_BYTES} at most in all. "len" is 1 by default`),
  expectedSp: busAddress.optional().describe("Stop only when SP is this"),
  expectedRegs: registerValues.describe('Stop only when these registers match, such as {"D0": 3}'),
  cpuTag: device,
  maxFrames,
};

type Target = z.output<z.ZodObject<typeof targetArguments>> & { preStepRegs?: Record<string, number> };

interface StepTrace {
  /** The state at the target, then after each instruction. It is empty if the target was not reached. */
  rows: Answer[];
  /** Says whether the target was reached, and why the run ended early if it did. */
  outcome: Answer;
}

function spansOf(cpu: Cpu, { memory }: Target): Span[] {
  const spans = memory.map(({ addr, len }) => ({ address: addr, length: len }));
  for (const span of spans) cpu.checkSpan(span);
  if (spans.reduce((sum, { length }) => sum + length, 0) <= MAX_MEMORY_BYTES) return spans;
  throw new CallError(`"memory" can have ${MAX_MEMORY_BYTES} bytes in all. Read more with mame_read_memory.`);
}

function conditionOf(cpu: Cpu, { targetPc, expectedRegs, expectedSp }: Target): string {
  const expected = Object.entries(expectedRegs);
  if (expectedSp !== undefined) expected.push(["SP", expectedSp]);
  const tests = expected.map(
    ([name, value]) => `(${cpu.register(name)} & 0xFFFFFFFF) == ${literal(value >>> 0)}`,
  );
  return cpu.expression([`pc == ${targetPc}`, ...tests].join(" && "));
}

async function reach(
  cpu: Cpu,
  runner: DebugRunner,
  address: number,
  expression: string,
): Promise<StopReason | "target"> {
  const isThere = async () =>
    (await cpu.position()).isStopped && cpu.request<boolean>("debug_holds", { expression });
  if (await isThere()) return "target";
  const id = await cpu.request<number>("debug_add", { on: "pc", address, expression });
  try {
    const reason = await runner.resume();
    return (await isThere()) ? "target" : reason;
  } finally {
    await cpu.request("debug_remove", { ids: [id] });
  }
}

async function state(cpu: Cpu, spans: Span[]): Promise<Answer> {
  const { pc, registers, memory } = await cpu.position(spans);
  const [instruction] = await cpu.disassembleAt([pc]);
  return {
    pc: formatAddress(pc),
    instruction,
    registers,
    memory: spans.map(({ address, length }, index) => ({ addr: address, len: length, hex: memory[index] })),
  };
}

export async function runToPc(
  context: LiveContext,
  target: Target,
  { fromReset, count }: { fromReset: boolean; count: number },
): Promise<StepTrace> {
  const cpu = await Cpu.find(context.mame, target.cpuTag);
  // Every argument is checked before the machine moves.
  cpu.checkSpan({ address: target.targetPc, length: 1 });
  const [spans, condition] = [spansOf(cpu, target), conditionOf(cpu, target)];
  const changes = Object.entries(target.preStepRegs ?? {}).map(([name, value]) => ({
    name: cpu.register(name),
    value,
  }));

  const runner = new DebugRunner(context, cpu, target.maxFrames);
  if (fromReset) await cpu.request("debug_reset");
  const rows: Answer[] = [];
  let reason = await reach(cpu, runner, target.targetPc, condition);
  const hit = reason === "target";
  if (hit) {
    for (const change of changes) await cpu.request("set_register", change);
    rows.push(await state(cpu, spans));
  }
  while (hit && rows.length <= count) {
    const stepped = await runner.step("step", 1);
    reason = stepped.reason;
    if (stepped.steps === 0) break;
    rows.push(await state(cpu, spans));
  }
  const outcome = { hit, frame: cpu.mame.frame, framesRun: runner.framesRun };
  if (rows.length > count) return { rows, outcome };
  const { stopped, hit: stoppedBy, device, pc } = await describeStop(cpu, reason as StopReason);
  return { rows, outcome: { ...outcome, stopped, stoppedBy: stoppedBy ?? undefined, device, pc } };
}
