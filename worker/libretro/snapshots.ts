import { hashWords } from "../media/hash.ts";
import { Baseline, BLOCK_BYTES } from "./baseline.ts";
import type { Core, FrameBuffer, HeldInput } from "./core.ts";
import type { Reported } from "./environment.ts";
import { type FileState, GameFiles } from "./files.ts";

const WARM_UP_FRAMES = 3;

/**
 * All of a core, exactly: the blocks of its heap that differ from the heap just after boot, and what the host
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
}

/** Takes and restores snapshots of a core, which must have only just booted when this is constructed. */
export class Snapshots {
  readonly atBoot: Snapshot;
  readonly #baseline: Baseline;
  readonly #files: GameFiles;
  #fingerprint: string | undefined;

  constructor(private readonly core: Core) {
    this.#files = new GameFiles(core.runtime.emscripten.FS);
    const bootHeap = this.#usedHeap().slice();
    const bootHost = this.#hostState();
    // Cores build their tables in the first frames (20 MB on the C64), which no snapshot should repeat.
    for (let frame = 0; frame < WARM_UP_FRAMES; frame++) core.run();
    this.#baseline = new Baseline(this.#usedHeap());
    const padded = new Uint8Array(this.#baseline.bytes.length);
    padded.set(bootHeap);
    this.atBoot = { ...bootHost, ...this.#difference(padded) };
    this.restore(this.atBoot);
  }

  /** Names the heap just after boot. A snapshot restores only where this is the same. */
  get fingerprint(): string {
    const { buffer, byteOffset, length } = this.#baseline.bytes;
    this.#fingerprint ??= hashWords(new Int32Array(buffer, byteOffset, length / 4));
    return this.#fingerprint;
  }

  take(): Snapshot {
    return { ...this.#hostState(), ...this.#difference(this.#usedHeap(this.#baseline.bytes.length)) };
  }

  restore(snapshot: Snapshot): void {
    const { core } = this;
    const { heap } = core;
    // Through malloc, so that Emscripten renews its own views of the grown memory.
    if (snapshot.top > heap.bytes.length) heap.allocate(snapshot.top - heap.top);
    const baseline = this.#baseline.bytes;
    this.#usedHeap(baseline.length).fill(0, baseline.length).set(baseline);
    const { blocks, data } = snapshot;
    const indices = new DataView(blocks.buffer, blocks.byteOffset, blocks.length);
    for (let at = 0; at < blocks.length / 4; at++) {
      const block = data.subarray(at * BLOCK_BYTES, (at + 1) * BLOCK_BYTES);
      heap.bytes.set(block, indices.getUint32(at * 4, true) * BLOCK_BYTES);
    }
    core.clock = snapshot.clock;
    core.input = snapshot.input;
    core.frameBuffer = snapshot.frameBuffer ?? undefined;
    core.environment.reported = snapshot.reported;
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
    };
  }

  #difference(heap: Uint8Array): Pick<Snapshot, "blocks" | "data"> {
    const blocks = Uint32Array.from(this.#baseline.changedBlocks(heap));
    const data = new Uint8Array(blocks.length * BLOCK_BYTES);
    for (const [at, block] of blocks.entries()) {
      data.set(heap.subarray(block * BLOCK_BYTES, (block + 1) * BLOCK_BYTES), at * BLOCK_BYTES);
    }
    return { blocks: new Uint8Array(blocks.buffer), data };
  }

  /** In whole blocks. */
  #usedHeap(least = 0): Uint8Array {
    const { heap } = this.core;
    return heap.span(0, Math.ceil(Math.max(heap.top, least) / BLOCK_BYTES) * BLOCK_BYTES);
  }
}
