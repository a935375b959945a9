import { allocateTarget, PatchReader } from "./patch-reader.ts";

export const IPS_SIGNATURE = "PATCH";
/** "EOF", where an offset would be. */
export const IPS_END = 0x454f46;

export function applyIps(source: Uint8Array, patch: Uint8Array): Uint8Array {
  const reader = new PatchReader(patch, IPS_SIGNATURE.length);
  const records: { offset: number; length: number; data: Uint8Array | number }[] = [];
  for (let offset = reader.bigEndian(3); offset !== IPS_END; offset = reader.bigEndian(3)) {
    const length = reader.bigEndian(2);
    // A length of zero marks a run of one byte.
    records.push(
      length > 0
        ? { offset, length, data: reader.bytes(length) }
        : { offset, length: reader.bigEndian(2), data: reader.byte() },
    );
  }
  const target = allocateTarget(
    records.reduce((end, { offset, length }) => Math.max(end, offset + length), source.length),
  );
  target.set(source);
  for (const { offset, length, data } of records) {
    if (typeof data === "number") target.fill(data, offset, offset + length);
    else target.set(data, offset);
  }
  // Three more bytes give a size to cut the file to.
  return reader.left === 3 ? target.slice(0, reader.bigEndian(3)) : target;
}
