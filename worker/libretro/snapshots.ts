import { hashWords } from "../media/hash.ts";
import type { Core, FrameBuffer, HeldInput } from "./core.ts";
import type { Reported } from "./environment.ts";
import { type FileState, GameFiles } from "./files.ts";

const WARM_UP_FRAMES = 3;
const BLOCK_BYTES = 256;
const BLOCK_WORDS = BLOCK_BYTES / 4;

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
  readonly #baseline: Int32Array;
  readonly #files: GameFiles;
  #fingerprint: string | undefined;

  constructor(private readonly core: Core) {
    this.#files = new GameFiles(core.runtime.emscripten.FS);
    const bootHeap = this.#words(core.heap.top).slice();
    const bootHost = this.#hostState();
    // Cores build their tables in the first frames (20 MB on the C64), which no snapshot should repeat.
    for (let frame = 0; frame < WARM_UP_FRAMES; frame++) core.run();
    this.#baseline = this.#words(core.heap.top).slice();
    const padded = new Int32Array(this.#baseline.length);
    padded.set(bootHeap);
    this.atBoot = { ...bootHost, ...this.#difference(padded) };
    this.restore(this.atBoot);
  }

  /** Names the heap just after boot. A snapshot restores only where this is the same. */
  get fingerprint(): string {
    this.#fingerprint ??= hashWords(this.#baseline);
    return this.#fingerprint;
  }

  take(): Snapshot {
    const words = this.#words(Math.max(this.core.heap.top, this.#baseline.byteLength));
    return { ...this.#hostState(), ...this.#difference(words) };
  }

  restore(snapshot: Snapshot): void {
    const { core } = this;
    const { heap } = core;
    // Through malloc, so that Emscripten renews its own views of the grown memory.
    if (snapshot.top > heap.bytes.length) heap.allocate(snapshot.top - heap.top);
    const words = this.#words(Math.max(heap.top, this.#baseline.byteLength));
    words.set(this.#baseline);
    words.fill(0, this.#baseline.length);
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

  #difference(words: Int32Array): Pick<Snapshot, "blocks" | "data"> {
    const blocks = Uint32Array.from(changedBlocks(words, this.#baseline));
    const data = new Int32Array(blocks.length * BLOCK_WORDS);
    for (const [at, block] of blocks.entries()) {
      data.set(words.subarray(block * BLOCK_WORDS, (block + 1) * BLOCK_WORDS), at * BLOCK_WORDS);
    }
    return { blocks: new Uint8Array(blocks.buffer), data: new Uint8Array(data.buffer) };
  }

  #words(top: number): Int32Array {
    return new Int32Array(this.core.heap.bytes.buffer, 0, Math.ceil(top / BLOCK_BYTES) * BLOCK_WORDS);
  }
}

/** Past its end, the baseline counts as zeros. */
function changedBlocks(words: Int32Array, baseline: Int32Array): number[] {
  const changed: number[] = [];
  for (let start = 0; start < words.length; start += BLOCK_WORDS) {
    const end = start + BLOCK_WORDS;
    let difference = 0;
    if (start < baseline.length) {
      for (let at = start; at < end; at++) difference |= (words[at] as number) ^ (baseline[at] as number);
    } else {
      for (let at = start; at < end; at++) difference |= words[at] as number;
    }
    if (difference !== 0) changed.push(start / BLOCK_WORDS);
  }
  return changed;
}
