import { allocateTarget, Cursor } from "./cursor.ts";

export const IPS_SIGNATURE = "PATCH";
/** "EOF", where an offset would be. */
export const IPS_END = 0x454f46;

export function applyIps(source: Uint8Array, patch: Uint8Array): Uint8Array {
  const cursor = new Cursor(patch, IPS_SIGNATURE.length);
  const records: { offset: number; length: number; data: Uint8Array | number }[] = [];
  for (let offset = cursor.bigEndian(3); offset !== IPS_END; offset = cursor.bigEndian(3)) {
    const length = cursor.bigEndian(2);
    // A length of zero marks a run of one byte.
    records.push(
      length > 0
        ? { offset, length, data: cursor.bytes(length) }
        : { offset, length: cursor.bigEndian(2), data: cursor.byte() },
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
  return cursor.left === 3 ? target.slice(0, cursor.bigEndian(3)) : target;
}
