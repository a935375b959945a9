/** Finds where each of a game's comments belongs in one revision of its ROM. */

import type { MirrorLookup } from "../../formats/symbols/location-index.ts";
import type { Comment, SymbolLocation } from "../../formats/symbols/symbol-file.ts";
import type { StoredComment } from "../storage/records.ts";

/** `stored` is left out for a comment that came with a symbol file. */
export type PlacedComment = Comment & { stored?: StoredComment | undefined };

export interface Revision {
  sha1: string | undefined;
  rom: Uint8Array | undefined;
  labelNamed(name: string): SymbolLocation | undefined;
}

/**
 * A comment moves with its label from build to build. Inside a routine it is given up if another byte is now at its
 * distance from the label, since it would describe the wrong instruction.
 */
export function placeComment(stored: StoredComment, revision: Revision): PlacedComment | undefined {
  const { address, romOffset, text, follows, byte } = stored;
  const asStored = { address, romOffset, text, stored };
  if (!follows || stored.sha1 === revision.sha1) return asStored;
  const hasSameByte = (offset: number) => byte === undefined || revision.rom?.[offset] === byte;
  const label = revision.labelNamed(follows.name);
  if (!label) return romOffset !== undefined && hasSameByte(romOffset) ? asStored : undefined;
  const moved = label.romOffset === undefined ? undefined : label.romOffset + follows.offset;
  if (moved !== undefined && follows.offset > 0 && !hasSameByte(moved)) return undefined;
  return { address: label.address + follows.offset, romOffset: moved, text, stored };
}

/** Looks comments up by their byte of the ROM, or else by their address in any of its mirrors. */
export class CommentIndex {
  readonly #byPlace = new Map<string, PlacedComment[]>();

  constructor(
    comments: PlacedComment[],
    private readonly mirrors: MirrorLookup,
  ) {
    for (const comment of comments) {
      const [key = ""] = this.#keysOf(comment);
      this.#byPlace.set(key, [...(this.#byPlace.get(key) ?? []), comment]);
    }
  }

  at(place: SymbolLocation): PlacedComment[] {
    if (this.#byPlace.size === 0) return [];
    return [...new Set(this.#keysOf(place))].flatMap((key) => this.#byPlace.get(key) ?? []);
  }

  #keysOf({ address, romOffset }: SymbolLocation): string[] {
    const onBus = Array.from(this.mirrors(address), (mirror) => `bus ${mirror}`);
    return romOffset === undefined ? onBus : [`rom ${romOffset}`, ...onBus];
  }
}
