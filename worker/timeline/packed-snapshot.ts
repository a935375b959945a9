import { decode, encode } from "@msgpack/msgpack";
import { deflateSync, inflateSync } from "fflate";
import type { Snapshot } from "../libretro/snapshots.ts";

export function packSnapshot(snapshot: Snapshot): Uint8Array {
  return deflateSync(encode(snapshot), { level: 1 });
}

export function unpackSnapshot(packed: Uint8Array): Snapshot {
  return decode(inflateSync(packed)) as Snapshot;
}
