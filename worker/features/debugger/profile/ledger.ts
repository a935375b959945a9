/** Adds up the time that a profile is given: for each path, for each frame, and in order. */
import type { CallNode } from "./call-tree.ts";
import type { Timed } from "./overruns.ts";
import type { Routine } from "./routines.ts";

const ROUTINES_PER_FRAME = 4;
/** A file with more stretches than this would be too large to open. */
const MAX_STRETCHES = 500_000;

export interface FrameAccount extends Timed {
  frame: number;
  /** These count only what is within the profile, which may start or end inside a frame. */
  instructions: number;
  cycles: number;
  idleCycles: number;
  /** The routines that took the most cycles of their own, and the path that did. */
  busiest: [Routine, number][];
  busiestPath: CallNode | undefined;
}

/** Each stretch of time that was spent on one path, in order. A length below zero is idle time. */
export interface Stretches {
  nodes: CallNode[];
  lengths: number[];
}

export class Ledger {
  readonly frames: FrameAccount[] = [];
  /** This is dropped when it grows too long. */
  stretches: Stretches | undefined;
  #counts = { instructions: 0, cycles: 0, idleCycles: 0 };
  #worked: CallNode[] = [];

  constructor(keepsOrder: boolean) {
    if (keepsOrder) this.stretches = { nodes: [], lengths: [] };
  }

  count(node: CallNode, instructions: number): void {
    node.instructions += instructions;
    this.#counts.instructions += instructions;
  }

  work(node: CallNode, cycles: number): void {
    if (node.frameCycles === 0) this.#worked.push(node);
    node.frameCycles += cycles;
    this.#counts.cycles += cycles;
    if (this.stretches) this.#append(this.stretches, node, cycles);
  }

  idle(node: CallNode, cycles: number): void {
    node.idleCycles += cycles;
    this.#counts.cycles += cycles;
    this.#counts.idleCycles += cycles;
    if (this.stretches) this.#append(this.stretches, node, -cycles);
  }

  closeFrame(frame: number, timed: Timed): void {
    const byRoutine = new Map<Routine, number>();
    let busiestPath: CallNode | undefined;
    for (const node of this.#worked) {
      byRoutine.set(node.routine, (byRoutine.get(node.routine) ?? 0) + node.frameCycles);
      if (node.frameCycles > (busiestPath?.frameCycles ?? 0)) busiestPath = node;
    }
    for (const node of this.#worked) {
      node.cycles += node.frameCycles;
      node.frameCycles = 0;
    }
    const busiest = [...byRoutine].sort((a, b) => b[1] - a[1]).slice(0, ROUTINES_PER_FRAME);
    this.frames.push({ frame, ...timed, ...this.#counts, busiest, busiestPath });
    this.#counts = { instructions: 0, cycles: 0, idleCycles: 0 };
    this.#worked = [];
  }

  #append({ nodes, lengths }: Stretches, node: CallNode, length: number): void {
    const last = nodes.length - 1;
    if (nodes[last] === node && (lengths[last] as number) * length > 0) (lengths[last] as number) += length;
    else if (nodes.length === MAX_STRETCHES) this.stretches = undefined;
    else {
      nodes.push(node);
      lengths.push(length);
    }
  }
}
