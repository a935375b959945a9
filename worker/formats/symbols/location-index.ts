import type { SymbolLocation } from "./symbol-file.ts";

/** How many bytes a name of unknown size covers. A routine is usually longer than a variable. */
export const REACH = { rom: 0x1000, elsewhere: 0x100 };

/** Lists the addresses under which to look for a byte's name. A name is indexed under the first. */
export type MirrorLookup = (address: number) => Iterable<number>;

export const NO_MIRRORS: MirrorLookup = (address) => [address];

export interface Found<Item> {
  item: Item;
  distance: number;
}

const first = ([mirror]: Iterable<number>) => mirror;

/** A list sorted by key. Items with equal keys keep their original order. */
class Sorted<Item extends SymbolLocation> {
  readonly #items: Item[];

  constructor(
    items: Item[],
    private readonly keyOf: (item: Item) => number,
  ) {
    this.#items = items.toSorted((a, b) => keyOf(a) - keyOf(b));
  }

  /** Finds the items with the greatest key up to `key`, and keeps those that are large enough to cover it. */
  before(key: number, reach: number): Found<Item>[] {
    const end = this.#countUpTo(key);
    const last = this.#items[end - 1];
    if (!last) return [];
    const distance = key - this.keyOf(last);
    return this.#items
      .slice(this.#countUpTo(this.keyOf(last) - 1), end)
      .filter(({ size }) => distance < (size || reach))
      .map((item) => ({ item, distance }));
  }

  #countUpTo(key: number): number {
    let [low, high] = [0, this.#items.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.keyOf(this.#items[middle] as Item) <= key) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

/** Finds the label or the line that a byte belongs to. If several share a location, the first wins. */
export class LocationIndex<Item extends SymbolLocation> {
  readonly #inRom: Sorted<Item>;
  readonly #unbanked: Sorted<Item>;
  readonly #everywhere: Sorted<Item>;

  constructor(
    items: Item[],
    private readonly mirrors: MirrorLookup,
  ) {
    // The keys are computed once, because they depend on banks that can be switched.
    const keys = new Map(items.map((item) => [item, first(mirrors(item.address))]));
    const byAddress = (item: Item) => keys.get(item) ?? item.address;
    const inRom = items.filter(({ romOffset }) => romOffset !== undefined);
    const unbanked = items.filter(({ romOffset }) => romOffset === undefined);
    this.#inRom = new Sorted(inRom, ({ romOffset }) => romOffset as number);
    this.#unbanked = new Sorted(unbanked, byAddress);
    this.#everywhere = new Sorted(items, byAddress);
  }

  find(address: number, romOffset?: number): Found<Item> | undefined {
    const [unbanked] = [...this.mirrors(address)]
      .flatMap((mirror) => this.#unbanked.before(mirror, REACH.elsewhere))
      .sort((a, b) => a.distance - b.distance);
    const banked =
      romOffset === undefined ? this.#inOnlyBank(address) : this.#inRom.before(romOffset, REACH.rom)[0];
    return unbanked && (!banked || unbanked.distance < banked.distance) ? unbanked : (banked ?? unbanked);
  }

  /** Matches by address alone if only one bank fits, for code copied to RAM and for callers that know no bank. */
  #inOnlyBank(address: number): Found<Item> | undefined {
    const found = this.#everywhere.before(first(this.mirrors(address)) ?? address, REACH.elsewhere);
    return new Set(found.map(({ item }) => item.romOffset)).size === 1 ? found[0] : undefined;
  }
}
