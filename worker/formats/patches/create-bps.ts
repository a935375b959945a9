/**
 * Makes a BPS in one greedy pass. Each byte takes the longest of: the source in place, the last copy continued, a run,
 * and one earlier place with the same hash. A fixed number of candidates keeps the time linear.
 */
import { TimeSlicer } from "../../base/time-slicer.ts";
import { BpsAction, crc32 } from "./checked.ts";
import { PatchWriter } from "./patch-writer.ts";

/** This many bytes are hashed, so it is also the shortest copy from a new offset. */
const WINDOW = 8;
/** Shorter matches cost as much as their bytes. */
const SHORTEST_NEARBY = 4;
/** A larger ROM is sampled, which still finds every copy a few bytes longer than the window. */
const MAX_HASH_BITS = 22;
/** New data is searched at wider steps the longer it goes on, as LZ4 does. */
const [MISSES_PER_STEP, WIDEST_STEP] = [128, 32];
const BYTES_PER_SLICE = 2 ** 16;

/** Remembers the last offset that was added for each hash. */
class HashIndex {
  readonly step: number;
  readonly #offsets: Int32Array;
  readonly #shift: number;

  constructor(size: number) {
    const bits = Math.min(MAX_HASH_BITS, Math.ceil(Math.log2(size + 2)) + 1);
    this.#offsets = new Int32Array(2 ** bits).fill(-1);
    this.#shift = 32 - bits;
    this.step = Math.ceil((size + 1) / 2 ** bits);
  }

  add(bytes: Uint8Array, at: number): void {
    if (at + WINDOW <= bytes.length) this.#offsets[this.#slot(bytes, at)] = at;
  }

  find(bytes: Uint8Array, at: number): number {
    return at + WINDOW <= bytes.length ? (this.#offsets[this.#slot(bytes, at)] as number) : -1;
  }

  #slot(bytes: Uint8Array, at: number): number {
    return (
      Math.imul(Math.imul(wordAt(bytes, at), 0x9e3779b1) ^ wordAt(bytes, at + 4), 0x85ebca6b) >>> this.#shift
    );
  }
}

function wordAt(bytes: Uint8Array, at: number): number {
  return (
    (bytes[at] as number) |
    ((bytes[at + 1] as number) << 8) |
    ((bytes[at + 2] as number) << 16) |
    ((bytes[at + 3] as number) << 24)
  );
}

function matchLength(from: Uint8Array, start: number, target: Uint8Array, at: number): number {
  const most = start < 0 ? 0 : Math.min(from.length - start, target.length - at);
  let length = 0;
  while (length < most && from[start + length] === target[at + length]) length++;
  return length;
}

/** Yields now and then, as a Worker that stays silent is ended. */
function* writeActions(patch: PatchWriter, source: Uint8Array, target: Uint8Array): Generator<void> {
  const [inSource, inTarget] = [new HashIndex(source.length), new HashIndex(target.length)];
  for (let at = 0; at < source.length; at += inSource.step) inSource.add(source, at);
  /** Where the last copy of each kind stopped reading, which the next counts from. */
  const cursors = { [BpsAction.SOURCE_COPY]: 0, [BpsAction.TARGET_COPY]: 0 };
  const best = { action: BpsAction.SOURCE_READ as number, start: 0, length: 0, gain: 0 };
  let [at, literal, sourceShift] = [0, 0, 0];

  const consider = (action: number, start: number, shortest: number) => {
    const length = matchLength(action === BpsAction.TARGET_COPY ? target : source, start, target, at);
    const gain = length - shortest + 1;
    if (gain > best.gain) Object.assign(best, { action, start, length, gain });
  };
  const writeLiteral = () => {
    if (at === literal) return;
    patch.varint((at - literal - 1) * 4 + BpsAction.TARGET_READ);
    patch.bytes(target.subarray(literal, at));
  };

  for (let sliceEnd = BYTES_PER_SLICE; at < target.length; ) {
    if (at > sliceEnd) {
      sliceEnd = at + BYTES_PER_SLICE;
      yield;
    }
    best.gain = 0;
    consider(BpsAction.SOURCE_READ, at, SHORTEST_NEARBY - 1);
    if (sourceShift !== 0) consider(BpsAction.SOURCE_COPY, at + sourceShift, SHORTEST_NEARBY);
    consider(BpsAction.TARGET_COPY, at - 1, WINDOW - 1);
    consider(BpsAction.SOURCE_COPY, inSource.find(target, at), WINDOW);
    consider(BpsAction.TARGET_COPY, inTarget.find(target, at), WINDOW);
    if (best.gain === 0) {
      inTarget.add(target, at);
      // A step that depends on the data lands on the same places in a later copy of it.
      const widest = Math.min(WIDEST_STEP, Math.ceil((at - literal + 1) / MISSES_PER_STEP));
      at = Math.min(target.length, at + 1 + ((target[at] as number) % widest));
      continue;
    }
    let { action, start, length } = best;
    // A sampled index can find a match after its start, so the match is extended backward.
    const from = action === BpsAction.TARGET_COPY ? target : source;
    for (; at > literal && start > 0 && from[start - 1] === target[at - 1]; length++)
      [at, start] = [at - 1, start - 1];
    writeLiteral();
    patch.varint((length - 1) * 4 + action);
    if (action === BpsAction.SOURCE_COPY || action === BpsAction.TARGET_COPY) {
      const step = start - cursors[action];
      patch.varint(Math.abs(step) * 2 + Number(step < 0));
      cursors[action] = start + length;
    }
    if (action === BpsAction.SOURCE_COPY) sourceShift = start - at;
    at += length;
    literal = at;
  }
  writeLiteral();
}

export async function createBps(source: Uint8Array, target: Uint8Array): Promise<Uint8Array> {
  const patch = new PatchWriter();
  patch.text("BPS1");
  const metadataSize = 0;
  for (const size of [source.length, target.length, metadataSize]) patch.varint(size);
  const slicer = new TimeSlicer();
  for (const _ of writeActions(patch, source, target)) if (slicer.isDue) await slicer.yield();
  for (const bytes of [source, target]) patch.littleEndian(crc32(bytes), 4);
  patch.littleEndian(crc32(patch.written), 4);
  return patch.written.slice();
}
