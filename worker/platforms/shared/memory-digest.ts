import { hex } from "@scure/base";
import { hashWords } from "../../base/hash.ts";

/** Stands for all of video memory among a `Raster`'s settings, as games load tiles while the picture is drawn. */
export function memoryDigest(bytes: Uint8Array): Uint8Array {
  return hex.decode(hashWords(new Uint32Array(bytes.slice().buffer)));
}
