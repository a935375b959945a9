import type { Answer } from "../../../../../worker/base/calls/declare.ts";
import { formatAddress } from "../../../../../worker/base/hex.ts";
import { limits } from "../../../../../worker/base/limits.ts";
import { FrameRunner } from "../frame-runner.ts";
import type { LiveContext } from "../live-tool.ts";
import type { Cpu, Hit, Position } from "./cpu.ts";

export type StepKind = "step" | "stepOver" | "stepOut";
/** "debugger" covers every stop that the debugger makes. The position's hits give the cause. */
export type StopReason = "debugger" | "maxFrames" | "timeBudget" | "pause";

const MAX_HITS_SHOWN = 8;

/** Runs and steps the machine for one call, within that call's limits on frames and time. */
export class DebugRunner {
  readonly #runner: FrameRunner;

  constructor(
    context: LiveContext,
    private readonly cpu: Cpu,
    private readonly maxFrames: number,
  ) {
    this.#runner = new FrameRunner(context, maxFrames, limits.timeBudgetMs / 1000);
  }

  get framesRun(): number {
    return this.#runner.framesRun;
  }

  async resume(command = "run"): Promise<StopReason> {
    this.#runner.stopped = undefined;
    await this.#runner.frames(this.maxFrames - this.framesRun, command);
    return this.#runner.stopped ?? "maxFrames";
  }

  /** Takes `count` steps, or fewer if something else stops the machine. */
  async step(kind: StepKind, count: number): Promise<{ reason: StopReason; steps: number }> {
    const finish = () => this.cpu.request<number>("debug_finish");
    await this.cpu.request("debug_plan", { kind, count });
    const reason = await this.resume("debug_run").catch(async (error) => {
      // An unfinished step would stop a later run.
      await finish();
      throw error;
    });
    return { reason, steps: await finish() };
  }
}

async function describeHit(cpu: Cpu, { pc, address, ...hit }: Hit): Promise<Answer> {
  const [instruction] = await cpu.disassembleAt([pc], hit.device);
  return {
    ...hit,
    pc: formatAddress(pc),
    instruction,
    ...(address !== undefined && { address: formatAddress(address) }),
  };
}

/** Says where the machine is and why. `defaultReason` names a stop with no breakpoint or watchpoint. */
export async function describeStop(
  cpu: Cpu,
  reason: StopReason | undefined,
  defaultReason = "debugger",
): Promise<Answer> {
  const position = await cpu.request<Position>("debug_position", { preferStopped: true });
  const { device, pc, registers } = position;
  const hits: Answer[] = [];
  for (const hit of position.hits.slice(0, MAX_HITS_SHOWN)) hits.push(await describeHit(cpu, hit));
  const [hit = null, ...others] = hits;
  const point = hit?.on === "pc" ? "breakpoint" : "watchpoint";
  const [instruction] = await cpu.disassembleAt([pc], device);
  return {
    stopped: hit ? point : reason === "debugger" ? defaultReason : reason,
    hit,
    ...(others.length > 0 && { otherHits: others }),
    ...(position.hits.length > hits.length && { truncated: true, hitCount: position.hits.length }),
    frame: cpu.mame.frame,
    device,
    pc: formatAddress(pc),
    instruction,
    registers,
  };
}
