/** The labels and equates of an exported source. */

import { hexDigits } from "../../base/hex.ts";
import { IO_SPACE } from "../../formats/instructions/instruction.ts";
import type { Place } from "../analysis/program.ts";
import type { Dialect, Name, Section, Term } from "./dialects/dialect.ts";
import type { Game, Variable } from "./game.ts";
import { Identifiers } from "./identifiers.ts";

/** `original` is the game's own spelling. A label that was made up has none. */
export interface Defined extends Name {
  original?: string;
}

export class Names {
  /** The labels of each offset, the best first. */
  readonly labels = new Map<number, Defined[]>();
  readonly equates = new Map<Variable, Defined>();
  readonly #identifiers: Identifiers;
  readonly #used = new Set<Defined>();
  readonly #hasBanks: boolean;

  constructor(
    private readonly game: Game,
    private readonly sections: Section[],
    dialect: Dialect,
  ) {
    this.#identifiers = new Identifiers(dialect.isReserved);
    this.#hasBanks = !game.map.hasLongAddresses && sections.some(({ bank = 0 }) => bank > 1);
    for (const { name } of sections) this.#identifiers.claim(name);
    for (const variable of game.variables) this.#equate(variable);
    for (const { name, romOffset } of game.labels) this.#label(romOffset, name).original = name;
    for (const register of game.registers) this.#equate(register);
  }

  sectionAt(offset: number): Section {
    let [low, high] = [0, this.sections.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >>> 1;
      if ((this.sections[middle] as Section).offset <= offset) low = middle;
      else high = middle - 1;
    }
    return this.sections[low] as Section;
  }

  /** The value of a label at an offset. */
  valueAt(offset: number): number {
    const section = this.sectionAt(offset);
    return section.address + offset - section.offset;
  }

  /** Gives an offset this name, unless it has one. */
  suggest(offset: number, name: string): void {
    if (!this.labels.has(offset)) this.#label(offset, name);
  }

  /** Gives an offset a name such as "sub_03_8123", unless it has one. */
  invent(offset: number, kind: string): void {
    if (this.labels.has(offset)) return;
    const { bank, hasAddress } = this.sectionAt(offset);
    const inBank = this.#hasBanks && bank !== undefined ? `${hexDigits(bank)}_` : "";
    this.#label(offset, `${kind}_${inBank}${hexDigits(hasAddress ? this.valueAt(offset) : offset, 4)}`);
  }

  /** Returns the offset whose label can stand for a place. One that was copied to RAM has another address there. */
  offsetOf({ address, romOffset }: Place): number | undefined {
    const { program, map } = this.game;
    if (romOffset === undefined || romOffset < 0 || romOffset >= program.rom.length) return undefined;
    if (!this.sectionAt(romOffset).hasAddress) return undefined;
    const differing = address ^ this.valueAt(romOffset);
    return differing === 0 || (map.isRom(address) && (differing & ~map.mirrorLines) === 0)
      ? romOffset
      : undefined;
  }

  /** `written` is the number that the term is to replace. */
  termFor(place: Place, isRead: boolean, written = 0): Term | undefined {
    const offset = this.offsetOf(place);
    const [label] = (offset !== undefined && this.labels.get(offset)) || [];
    if (label) return { ...label, distance: 0 };
    const found = this.game.variableAt(place.address, isRead);
    const equate = found && this.equates.get(found.item);
    if (!equate) return undefined;
    // The 68000 ignores the top byte, which short addresses have set. An equate takes the form of its first use.
    if (this.game.set === "68000" && !this.#used.has(equate)) equate.value += written - (written % 2 ** 24);
    this.#used.add(equate);
    return { ...equate, distance: found.distance };
  }

  #label(offset: number, name: string): Defined {
    const label = { text: this.#identifiers.claim(name), value: this.valueAt(offset), offset };
    const others = this.labels.get(offset);
    if (others) others.push(label);
    else this.labels.set(offset, [label]);
    return label;
  }

  #equate(variable: Variable): void {
    const { name, address } = variable;
    const value = this.game.set === "z80" ? address % IO_SPACE : address;
    this.equates.set(variable, { text: this.#identifiers.claim(name), value, original: name });
  }
}
