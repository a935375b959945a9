/** Tells which routine an instruction starts or belongs to, from the symbols and from the calls that were seen. */

import type { SymbolTable } from "../../../engine/symbols/symbol-table.ts";
import type { Label } from "../../../formats/symbols/symbol-file.ts";
import { type CodePlace, keyOf } from "../code.ts";

export interface Routine {
  /** Where it starts or, if `isStartKnown` is false, the first of its instructions that was seen. */
  entry: CodePlace;
  isStartKnown: boolean;
  /** It has been called, or the compiler lists it. Otherwise only a label says that it is a routine. */
  isCertain: boolean;
}

/** A local label's name starts with that of its routine: "play@loop", "Play.loop" or "play::loop". */
const LOCAL_NAME = /^(.*)(@|\.|::)[^@.:]*$/;

const before = ({ pc, romOffset }: CodePlace, distance: number): CodePlace => ({
  pc: pc - distance,
  romOffset: romOffset === undefined ? undefined : romOffset - distance,
});

/** Stands for the code at which a CPU has been halted since before the replay began. */
export const UNSEEN: Routine = {
  entry: { pc: -1, romOffset: undefined },
  isStartKnown: false,
  isCertain: false,
};

export class Routines {
  readonly #byEntry = new Map<number, Routine>();
  readonly #unnamed = new Map<number, Routine>();
  readonly #owners = new Map<CodePlace, Routine | undefined>();

  constructor(private readonly symbols: SymbolTable) {}

  /** The routine that a call or an interrupt enters. */
  called(entry: CodePlace): Routine {
    const routine = this.#at(entry);
    routine.isCertain = true;
    return routine;
  }

  /** The routine that is known to start at an instruction. */
  startingAt(place: CodePlace): Routine | undefined {
    const isListed = this.symbols.source.routineAt(place.pc, place.romOffset)?.offset === 0;
    return isListed ? this.called(place) : this.#byEntry.get(keyOf(place));
  }

  /** The routine that the compiler puts an instruction in. */
  listedOwnerOf(place: CodePlace): Routine | undefined {
    const listed = this.symbols.source.routineAt(place.pc, place.romOffset);
    return listed && this.called(before(place, listed.offset));
  }

  /** The routine that the compiler or the labels put an instruction in. */
  ownerOf(place: CodePlace): Routine | undefined {
    if (!this.#owners.has(place)) {
      const listed = this.listedOwnerOf(place);
      const entry = listed ? undefined : this.#labelledEntry(place);
      this.#owners.set(place, entry ? this.#at(entry) : listed);
    }
    return this.#owners.get(place);
  }

  /** The routine of an instruction that the CPU was found at, with no call to tell how it got there. */
  around(place: CodePlace): Routine {
    const key = keyOf(place);
    const routine = this.ownerOf(place) ?? this.#byEntry.get(key) ?? this.#unnamed.get(key);
    if (routine) return routine;
    const unnamed = { entry: place, isStartKnown: false, isCertain: false };
    this.#unnamed.set(key, unnamed);
    return unnamed;
  }

  #at(entry: CodePlace): Routine {
    const key = keyOf(entry);
    const routine = this.#byEntry.get(key) ?? {
      entry,
      isStartKnown: true,
      isCertain: false,
    };
    this.#byEntry.set(key, routine);
    return routine;
  }

  #labelledEntry(place: CodePlace): CodePlace | undefined {
    const found = this.symbols.labelAt(place.pc, place.romOffset);
    if (!found || found.item.kind === "data" || found.item.kind === "block") return undefined;
    const label = before(place, found.distance);
    if (/^[@.]/.test(found.item.name)) return this.#labelledEntry(before(label, 1));
    return before(label, found.item.address - this.#outermost(found.item).address);
  }

  #outermost(label: Label): Label {
    const [, prefix = "", separator] = LOCAL_NAME.exec(label.name) ?? [];
    const parent = this.symbols.linked(prefix);
    if (!parent || parent.isConstant || parent.address > label.address) return label;
    // The prefix of a C file's static function is the file's name, which may be a function's too.
    const isInside = separator !== "::" || label.address < parent.address + (parent.size ?? 0);
    return isInside ? this.#outermost(parent) : label;
  }
}
