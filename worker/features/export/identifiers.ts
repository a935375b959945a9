const LONGEST = 60;

/** Turns any names into identifiers that an assembler takes, and that differ from each other. */
export class Identifiers {
  readonly #taken = new Set<string>();
  /** The number to try next, for each name that has been asked for more than once. */
  readonly #repeats = new Map<string, number>();

  constructor(private readonly isReserved: (name: string) => boolean) {}

  /** Those that are claimed first keep their spelling. */
  claim(name: string): string {
    const letters = name.normalize("NFKD").replace(/\p{M}/gu, "").replace(/\W+/g, "_").slice(0, LONGEST);
    const plain = /^[a-z_]/i.test(letters) && !this.isReserved(letters) ? letters : `n_${letters}`;
    let [free, number] = [plain, this.#repeats.get(plain) ?? 2];
    while (this.#taken.has(free) || this.isReserved(free)) free = `${plain}_${number++}`;
    if (free !== plain) this.#repeats.set(plain, number);
    this.#taken.add(free);
    return free;
  }
}
