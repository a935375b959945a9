/** Mesen's labels: `memory:offset[-last]:name[:comment]`, with `\n` for a line break. */

import { hexDigits } from "../../base/hex.ts";
import { type Cartridge, dataOfSize, fromHex, type TextFormat } from "./format.ts";
import type { MirrorLookup } from "./location-index.ts";
import type { CommentedLabel, SymbolLocation } from "./symbol-file.ts";

const ENTRY = /^([a-z]\w*):([\da-f]{1,8})(?:-([\da-f]{1,8}))?:([^:]*):?(.*)/i;

function placeOf(cartridge: Cartridge, memory: string, offset: number): SymbolLocation | undefined {
  const { rom = [], bus = [], windows = [] } = cartridge.mesen ?? {};
  const isIn = (names: string[]) => names.some((name) => name.toLowerCase() === memory.toLowerCase());
  if (isIn(rom)) return cartridge.atOffset(offset);
  if (isIn(bus)) return cartridge.at(offset);
  const window = windows.find(({ names }) => isIn(names));
  if (!window) return undefined;
  const { address, size, bankSize = size } = window;
  return { address: address + (offset < size ? offset : size - bankSize + (offset % bankSize)) };
}

export const mesen: TextFormat = {
  reader: ({ cartridge, labels, comments }) => ({
    take(line) {
      const [, memory, first, last, name = "", comment] = ENTRY.exec(line) ?? [];
      const place = memory && placeOf(cartridge, memory, fromHex(first));
      const size = last === undefined ? undefined : Math.max(1, fromHex(last) - fromHex(first) + 1);
      if (place && name.trim()) labels.push({ name: name.trim(), ...place, ...dataOfSize(size) });
      if (place && comment) comments.push({ ...place, text: comment.replaceAll("\\n", "\n") });
      return Boolean(place);
    },
  }),
};

/** Returns undefined for a platform that Mesen does not run. */
export function mesenLine(
  { name, address, romOffset, size = 1, comment }: CommentedLabel,
  cartridge: Cartridge,
  mirrors: MirrorLookup,
): string | undefined {
  const memories = cartridge.mesen;
  if (!memories) return undefined;
  const remark = comment ? `:${comment.replaceAll("\n", "\\n")}` : "";
  const line = ([memory]: string[], offset: number) =>
    `${memory}:${hexDigits(offset, 4)}${size > 1 ? `-${hexDigits(offset + size - 1, 4)}` : ""}:${name.replace(/[^\w@]/g, "_")}${remark}`;
  if (romOffset !== undefined) return line(memories.rom, romOffset - cartridge.start);
  const [mirror = address] = mirrors(address);
  const window = memories.windows.find((near) => mirror >= near.address && mirror < near.address + near.size);
  return window ? line(window.names, mirror - window.address) : line(memories.bus, address);
}
