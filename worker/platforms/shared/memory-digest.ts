import { hex } from "@scure/base";
import { hashWords } from "../../base/hash.ts";

/** Hashes video memory for `Raster.settings`, to notice tiles that a game loads while the picture is drawn. */
export function memoryDigest(bytes: Uint8Array): Uint8Array {
  return hex.decode(hashWords(new Uint32Array(bytes.slice().buffer)));
}
