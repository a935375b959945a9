import { CallError } from "../../base/errors.ts";
import { IPS_END, IPS_SIGNATURE } from "./ips.ts";
import { PatchWriter } from "./patch-writer.ts";

/** Offsets, and the size to cut a file to, have 24 bits. */
const MAX_SIZE = 2 ** 24;
/** One under the format's limit, so that a record can start a byte early. */
const LONGEST_RECORD = 0xfffe;
const RECORD_HEADER_SIZE = 5;
const RUN_RECORD_SIZE = 8;

function beyondReach(what: string): CallError {
  return new CallError(`IPS reaches only the first 16 MB, and ${what}. Create a BPS patch instead.`);
}

/** Yields the ranges to write. A range includes unchanged bytes where starting a new record would cost more. */
function* changedRanges(source: Uint8Array, target: Uint8Array): Generator<[start: number, end: number]> {
  // Growth is written out whole, since patchers differ in what they fill a gap with.
  const differs = (at: number) => at >= source.length || source[at] !== target[at];
  for (let start = 0; start < target.length; start++) {
    if (!differs(start)) continue;
    let end = start + 1;
    for (let at = end; at < target.length && at - end < RECORD_HEADER_SIZE; at++)
      if (differs(at)) end = at + 1;
    yield [start, end];
    start = end;
  }
}

class IpsWriter extends PatchWriter {
  constructor(private readonly target: Uint8Array) {
    super();
  }

  range(start: number, end: number): void {
    const { target } = this;
    let literal = start;
    for (let at = start, next = start; at < end; at = next) {
      while (next < end && target[next] === target[at]) next++;
      // A run in the middle also makes what follows it a record of its own.
      const splits = Number(at > literal) + Number(next < end);
      if (next - at <= RUN_RECORD_SIZE + (splits - 1) * RECORD_HEADER_SIZE) continue;
      this.#records(literal, at, false);
      this.#records(at, next, true);
      literal = next;
    }
    this.#records(literal, end, false);
  }

  #records(start: number, end: number, isRun: boolean): void {
    for (let at = start; at < end; ) {
      // This offset would read as the end of the patch.
      const isEndMark = at === IPS_END;
      const next = isEndMark && isRun ? at + 1 : Math.min(end, at + LONGEST_RECORD);
      const offset = isEndMark ? at - 1 : at;
      this.bigEndian(offset, 3);
      if (isRun && !isEndMark) {
        this.bigEndian(0, 2);
        this.bigEndian(next - offset, 2);
        this.byte(this.target[at] as number);
      } else {
        this.bigEndian(next - offset, 2);
        this.bytes(this.target.subarray(offset, next));
      }
      at = next;
    }
  }
}

export function createIps(source: Uint8Array, target: Uint8Array): Uint8Array {
  const isCut = target.length < source.length;
  if (isCut && target.length >= MAX_SIZE) throw beyondReach("this ROM is cut to a size beyond that");
  const patch = new IpsWriter(target);
  patch.text(IPS_SIGNATURE);
  for (const [start, end] of changedRanges(source, target)) {
    if (end > MAX_SIZE) throw beyondReach("this ROM has changes beyond that");
    patch.range(start, end);
  }
  patch.bigEndian(IPS_END, 3);
  if (isCut) patch.bigEndian(target.length, 3);
  return patch.written.slice();
}
