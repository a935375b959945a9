import type { Core } from "../../cores/libretro/core.ts";
import type { CoreDescription } from "../../cores/libretro/description.ts";
import type { RomCode } from "../../formats/cheats/effect.ts";
import type { Platform } from "../../platforms/contract/platform.ts";
import type { Mods, RomEdit } from "../journal/mods.ts";

/** A ROM as a machine's mods leave it. The file itself is never written. */
export class RomImage {
  /** What the core's chips hold: the file, the edits, and the codes that the core does not intercept. */
  readonly bytes: Uint8Array;
  /** The codes that the core answers itself, by address. */
  readonly intercepted = new Map<number, RomCode>();
  readonly #codedOver = new Map<number, number>();
  readonly #filled = new Map<number, Uint8Array>();
  readonly #touched: RomEdit[];

  constructor(file: Uint8Array, { edits, cheats }: Mods, { readCheats }: CoreDescription) {
    const codes = cheats.flatMap(({ rom }) => rom);
    this.#touched = edits.filter(({ offset, bytes }) => offset + bytes.length <= file.length);
    this.bytes = edits.length + codes.length > 0 ? file.slice() : file;
    for (const { offset, bytes } of this.#touched) this.bytes.set(bytes, offset);
    // The latest code for a byte wins.
    for (const code of codes.reverse()) {
      const { address, value, compare } = code;
      const matching = code.offsets.filter(
        (offset) => offset < file.length && (compare === undefined || compare === this.underCodes(offset)),
      );
      if (matching.length === 0) continue;
      const later = address === undefined ? undefined : this.intercepted.get(address);
      if (later && (later.compare === undefined || compare === undefined || later.compare === compare))
        continue;
      const hasRoom = this.intercepted.size < (readCheats?.most ?? 0);
      if (address !== undefined && hasRoom && !later) this.intercepted.set(address, code);
      else for (const offset of matching) this.#cover(offset, value);
    }
  }

  /** The ROM with the edits and without the cheat codes. Callers must not write to it. */
  get edited(): Uint8Array {
    if (this.#codedOver.size === 0) return this.bytes;
    const bytes = this.bytes.slice();
    for (const [offset, byte] of this.#codedOver) bytes[offset] = byte;
    return bytes;
  }

  /** Returns the byte as it is before any cheat code, which is what a code's compare byte is tested against. */
  underCodes(offset: number): number | undefined {
    return this.#codedOver.get(offset) ?? this.bytes[offset];
  }

  /** Returns an array as long as the ROM and filled with `value`, so that the bus shows it whichever bank is mapped. */
  filledWith(value: number): Uint8Array {
    const filled = this.#filled.get(value) ?? new Uint8Array(this.bytes.length).fill(value);
    this.#filled.set(value, filled);
    return filled;
  }

  /** Rewrites the ROM in a core that holds `before`, so that it holds this image. */
  replace(before: RomImage, platform: Platform, core: Core): void {
    const chips = platform.romChips(core, before.bytes);
    for (const { offset, bytes } of [...before.#touched, ...this.#touched]) {
      for (const chip of chips) {
        const end = Math.min(offset + bytes.length, chip.offset + chip.bytes.length);
        for (let at = Math.max(offset, chip.offset); at < end; at++) {
          const byte = this.bytes[at] as number;
          if (byte !== before.bytes[at]) chip.bytes[(at - chip.offset) ^ Number(!!chip.wordSwapped)] = byte;
        }
      }
    }
    const { readCheats } = platform.core;
    if (readCheats && before.intercepted.size + this.intercepted.size > 0)
      core.setCheats(
        Array.from(this.intercepted, ([address, { value, compare }]) =>
          readCheats.spell(address, value, compare),
        ),
      );
  }

  #cover(offset: number, value: number): void {
    if (this.#codedOver.has(offset)) return;
    this.#codedOver.set(offset, this.bytes[offset] as number);
    this.bytes[offset] = value;
    this.#touched.push({ offset, bytes: Uint8Array.of(value) });
  }
}
