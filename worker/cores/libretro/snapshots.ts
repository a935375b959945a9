import { hashWords } from "../../base/hash.ts";
import { Baseline, BLOCK_BYTES } from "./baseline.ts";
import type { Core, HeldInput, PrintState } from "./core.ts";
import type { Reported } from "./environment.ts";
import { type FileState, GameFiles } from "./files.ts";
import type { FrameBuffer } from "./frame-buffer.ts";

const WARM_UP_FRAMES = 3;

/**
 * An exact copy of a running core: the blocks of its heap that differ from the heap just after boot, and what the host
 * keeps for it. A libretro state is not enough, as cores leave out battery RAM, counters and the picture.
 * Booting is deterministic, so a snapshot restores in any instance with the same ROM and options.
 */
export interface Snapshot {
  top: number;
  /** The index of each block that differs, as little-endian 32-bit numbers. */
  blocks: Uint8Array;
  data: Uint8Array;
  clock: number;
  input: HeldInput;
  frameBuffer: FrameBuffer | null;
  reported: Reported;
  files: FileState;
  printState?: PrintState;
}

/** Past its end, `heap` counts as zeros. */
function blocksOf(heap: Uint8Array, indices: number[]): Pick<Snapshot, "blocks" | "data"> {
  const data = new Uint8Array(indices.length * BLOCK_BYTES);
  for (const [at, block] of indices.entries()) {
    data.set(heap.subarray(block * BLOCK_BYTES, (block + 1) * BLOCK_BYTES), at * BLOCK_BYTES);
  }
  return { blocks: new Uint8Array(Uint32Array.from(indices).buffer), data };
}

/** Takes and restores snapshots of a core, which must have only just booted when this is constructed. */
export class Snapshots {
  readonly atBoot: Snapshot;
  readonly #baseline: Baseline;
  readonly #files: GameFiles;
  #fingerprint: string | undefined;

  constructor(private readonly core: Core) {
    this.#files = new GameFiles(core.runtime.emscripten.FS);
    const bootHeap = new Baseline(this.#usedHeap());
    const bootHost = this.#hostState();
    // Cores build their tables in the first frames (20 MB on the C64), which no snapshot should repeat.
    for (let frame = 0; frame < WARM_UP_FRAMES; frame++) core.run();
    this.#baseline = new Baseline(this.#usedHeap());
    this.atBoot = { ...bootHost, ...blocksOf(bootHeap.bytes, bootHeap.changedBlocks(this.#usedHeap())) };
    this.#layOverBaseline(this.atBoot);
  }

  /** A hash of the heap just after boot. A snapshot restores only where this is the same. */
  get fingerprint(): string {
    const { buffer, byteOffset, length } = this.#baseline.bytes;
    this.#fingerprint ??= hashWords(new Int32Array(buffer, byteOffset, length / 4));
    return this.#fingerprint;
  }

  take(): Snapshot {
    const heap = this.#usedHeap(this.#baseline.bytes.length);
    return { ...this.#hostState(), ...blocksOf(heap, this.#baseline.changedBlocks(heap)) };
  }

  restore(snapshot: Snapshot): void {
    const { heap } = this.core;
    // The heap is grown through malloc, so that Emscripten renews its own views of the grown memory.
    if (snapshot.top > heap.bytes.length) heap.allocate(snapshot.top - heap.top);
    const baseline = this.#baseline.bytes;
    this.#usedHeap(baseline.length).fill(0, baseline.length).set(baseline);
    this.#layOverBaseline(snapshot);
    this.core.revision++;
  }

  #layOverBaseline(snapshot: Snapshot): void {
    const { core } = this;
    const { blocks, data } = snapshot;
    const indices = new DataView(blocks.buffer, blocks.byteOffset, blocks.length);
    for (let at = 0; at < blocks.length / 4; at++) {
      const block = data.subarray(at * BLOCK_BYTES, (at + 1) * BLOCK_BYTES);
      core.heap.bytes.set(block, indices.getUint32(at * 4, true) * BLOCK_BYTES);
    }
    core.clock = snapshot.clock;
    core.input = snapshot.input;
    core.frameBuffer = snapshot.frameBuffer ?? undefined;
    core.environment.reported = snapshot.reported;
    core.printState = snapshot.printState;
    this.#files.restore(snapshot.files);
  }

  #hostState(): Omit<Snapshot, "blocks" | "data"> {
    const { core } = this;
    return {
      top: core.heap.top,
      clock: core.clock,
      input: core.input,
      frameBuffer: core.frameBuffer ?? null,
      reported: core.environment.reported,
      files: this.#files.capture(),
      ...(core.printState && { printState: core.printState }),
    };
  }

  /** The used part of the heap, rounded up to whole blocks. */
  #usedHeap(least = 0): Uint8Array {
    const { heap } = this.core;
    return heap.span(0, Math.ceil(Math.max(heap.top, least) / BLOCK_BYTES) * BLOCK_BYTES);
  }
}
