import { decode, encode } from "@msgpack/msgpack";
import { deflateSync, inflateSync } from "fflate";

export function pack(value: unknown): Uint8Array {
  return deflateSync(encode(value, { ignoreUndefined: true }), { level: 1 });
}

export function unpack<Value>(packed: Uint8Array): Value {
  return decode(inflateSync(packed)) as Value;
}
