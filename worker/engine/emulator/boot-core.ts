/**
 * A core may refuse or misread a ROM whose header is wrong. It is then shown a mended header while it loads, and gets
 * the true one back before the game starts, so that the ROM keeps its hash and the game reads its own bytes.
 */

import { equalBytes, viewOf } from "../../base/bytes.ts";
import { Core, type Game } from "../../cores/libretro/core.ts";
import type { CoreBinary } from "../../cores/libretro/runtime.ts";
import type { Platform } from "../../platforms/contract/platform.ts";
import { padded } from "../../platforms/shared/rom-size.ts";

/** A core keeps several copies of a ROM, each at an aligned address. */
function replaceAll(heap: Uint8Array, shown: Uint8Array, real: Uint8Array): void {
  const words = new Int32Array(heap.buffer);
  const anchor = shown.findIndex((byte, at) => byte !== real[at]) & ~3;
  const word = viewOf(shown).getInt32(anchor, true);
  for (let found = words.indexOf(word); found >= 0; found = words.indexOf(word, found + 1)) {
    const copy = heap.subarray(4 * found - anchor).subarray(0, shown.length);
    if (equalBytes(copy, shown)) copy.set(real);
  }
}

export async function bootCore(platform: Platform, binary: CoreBinary, game: Game): Promise<Core> {
  const { header, size, options = game.options } = platform.loadOverrides?.(game.bytes, game.options) ?? {};
  const bytes = header || size ? padded(game.bytes, size ?? game.bytes.length) : game.bytes;
  if (header) bytes.set(header);
  const core = await Core.boot(platform.core, binary, { ...game, bytes, options });
  if (header) replaceAll(core.heap.bytes, header, game.bytes.subarray(0, header.length));
  return core;
}
