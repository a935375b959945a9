/** BPS and UPS, which both give the size and CRC-32 of the ROM before and after. */
import CRC32 from "crc-32";
import { viewOf } from "../../base/bytes.ts";
import { allocateTarget, damaged, PatchReader } from "./patch-reader.ts";

const FOOTER_SIZE = 12;
const SIGNATURE_SIZE = 4;

export const BpsAction = { SOURCE_READ: 0, TARGET_READ: 1, SOURCE_COPY: 2, TARGET_COPY: 3 } as const;

export function crc32(bytes: Uint8Array): number {
  return CRC32.buf(bytes) >>> 0;
}

type ApplyRecords = (reader: PatchReader, source: Uint8Array, target: Uint8Array) => void;

export const runBps: ApplyRecords = (reader, source, target) => {
  reader.bytes(reader.varint());
  const relative = () => {
    const step = reader.varint();
    return (step % 2 ? -1 : 1) * Math.floor(step / 2);
  };
  for (let at = 0, inSource = 0, inTarget = 0; reader.left > 0; ) {
    const word = reader.varint();
    const [action, length] = [word % 4, Math.floor(word / 4) + 1];
    if (at + length > target.length) throw damaged("it writes past the end of the ROM");
    if (action === BpsAction.SOURCE_READ) target.set(source.subarray(at, at + length), at);
    else if (action === BpsAction.TARGET_READ) target.set(reader.bytes(length), at);
    else if (action === BpsAction.SOURCE_COPY) {
      inSource += relative() + length;
      target.set(source.subarray(inSource - length, inSource), at);
    } else {
      inTarget += relative();
      // Byte by byte, as a copy may overlap what it writes.
      for (let copied = 0; copied < length; copied++) target[at + copied] = target[inTarget++] ?? 0;
    }
    at += length;
  }
};

export const runUps: ApplyRecords = (reader, source, target) => {
  target.set(source.subarray(0, target.length));
  for (let at = 0; reader.left > 0; at++) {
    at += reader.varint();
    for (let mask = reader.byte(); mask !== 0; mask = reader.byte(), at++)
      target[at] = (target[at] ?? 0) ^ mask;
  }
};

export interface CheckedPatch {
  sourceSize: number;
  sourceCrc: number;
  targetCrc: number;
  applyTo(source: Uint8Array): Uint8Array;
}

export function readCheckedPatch(patch: Uint8Array, run: ApplyRecords): CheckedPatch {
  if (patch.length < SIGNATURE_SIZE + FOOTER_SIZE) throw damaged("it is cut off");
  const footer = viewOf(patch.subarray(-FOOTER_SIZE));
  if (crc32(patch.subarray(0, -4)) !== footer.getUint32(8, true))
    throw damaged("it does not match its own checksum");
  const reader = new PatchReader(patch.subarray(0, -FOOTER_SIZE), SIGNATURE_SIZE);
  const [sourceSize, targetSize] = [reader.varint(), reader.varint()];
  const targetCrc = footer.getUint32(4, true);
  return {
    sourceSize,
    sourceCrc: footer.getUint32(0, true),
    targetCrc,
    applyTo(source) {
      const target = allocateTarget(targetSize);
      run(reader, source, target);
      if (crc32(target) !== targetCrc) throw damaged("its result does not match its checksum");
      return target;
    },
  };
}
