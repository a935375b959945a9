import type { Answer } from "../../../../../worker/base/calls/declare.ts";
import { formatAddress } from "../../../../../worker/base/hex.ts";
import { limits } from "../../../../../worker/base/limits.ts";
import type { LiveContext } from "../live-tool.ts";
import { Run } from "../run.ts";
import type { Cpu, Hit, Position } from "./cpu.ts";

export type Move = "step" | "stepOver" | "stepOut";
/** "debugger" is any stop of the debugger's: the hits say what for. */
export type Ending = "debugger" | "maxFrames" | "timeBudget" | "pause";

const MAX_HITS_SHOWN = 8;

/** All that one call runs, within one limit on frames and one on time. */
export class DebugRun {
  readonly #run: Run;

  constructor(
    context: LiveContext,
    private readonly cpu: Cpu,
    private readonly maxFrames: number,
  ) {
    this.#run = new Run(context, maxFrames, limits.timeBudgetMs / 1000);
  }

  get framesRun(): number {
    return this.#run.framesRun;
  }

  async resume(command = "run"): Promise<Ending> {
    this.#run.stopped = undefined;
    await this.#run.frames(this.maxFrames - this.framesRun, command);
    return this.#run.stopped ?? "maxFrames";
  }

  /** Makes `count` moves, or fewer if something else stops the machine. */
  async moves(move: Move, count: number): Promise<{ ending: Ending; steps: number }> {
    const finish = () => this.cpu.request<number>("debug_finish");
    await this.cpu.request("debug_plan", { move, count });
    const ending = await this.resume("debug_run").catch(async (error) => {
      // A move that is left over would stop a later run.
      await finish();
      throw error;
    });
    return { ending, steps: await finish() };
  }
}

async function describeHit(cpu: Cpu, { pc, address, ...hit }: Hit): Promise<Answer> {
  const [instruction] = await cpu.texts([pc], hit.device);
  return {
    ...hit,
    pc: formatAddress(pc),
    instruction,
    ...(address !== undefined && { address: formatAddress(address) }),
  };
}

/** Where the machine stands and why. `unexplained` names a stop that no breakpoint or watchpoint made. */
export async function report(
  cpu: Cpu,
  ending: Ending | undefined,
  unexplained = "debugger",
): Promise<Answer> {
  const position = await cpu.request<Position>("debug_position", { preferStopped: true });
  const { device, pc, registers } = position;
  const hits: Answer[] = [];
  for (const hit of position.hits.slice(0, MAX_HITS_SHOWN)) hits.push(await describeHit(cpu, hit));
  const [hit = null, ...others] = hits;
  const point = hit?.on === "pc" ? "breakpoint" : "watchpoint";
  const [instruction] = await cpu.texts([pc], device);
  return {
    stopped: hit ? point : ending === "debugger" ? unexplained : ending,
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
