import { md5 } from "@noble/hashes/legacy.js";
import { hex } from "@scure/base";
import { sha1Hex } from "../../base/hash.ts";
import { formatCrc } from "../../formats/patches/apply.ts";
import { crc32 } from "../../formats/patches/checked.ts";

/** What a patch's readme gives, so that players can tell whether they have the right ROM. */
export type Hashes = { size: number; crc32: string; md5: string; sha1: string };

const known = new WeakMap<Uint8Array, Hashes>();

/** `bytes` must never change afterwards. */
export function hashesOf(bytes: Uint8Array): Hashes {
  const hashes = known.get(bytes) ?? {
    size: bytes.length,
    crc32: formatCrc(crc32(bytes)),
    md5: hex.encode(md5(bytes)),
    sha1: sha1Hex(bytes),
  };
  known.set(bytes, hashes);
  return hashes;
}
