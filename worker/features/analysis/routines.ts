/** Divides a program into routines, and finds who calls whom. */

import { LONGEST_INSTRUCTION } from "../../formats/instructions/instruction.ts";
import type { Program, Reference } from "./program.ts";

/** A way from one routine into another. One routine may also simply run on into the next. */
export interface Link extends Pick<Reference, "from" | "to" | "hasRun" | "isBankUnknown"> {
  kind: "call" | "jump" | "runsOn";
}

export interface Routine {
  entry: number;
  /** The offsets of its instructions, from the entry upwards, and then any that lie before the entry. */
  offsets: number[];
  exits: Link[];
}

/** The arguments that follow a call are no longer than this. */
const LONGEST_ARGUMENTS = 0x100;

const isJump = ({ kind }: Reference) => kind === "jump" || kind === "branch";

export class Routines {
  readonly #routines = new Map<number, Routine>();

  constructor(private readonly program: Program) {}

  isInstruction(offset: number): boolean {
    const kind = this.program.kindAt(offset);
    return kind === "ran" || kind === "found";
  }

  /** Returns the start of the instruction that a byte is part of. */
  instructionAround(offset: number): number | undefined {
    let start = offset;
    while (this.program.kindAt(start) === "operand") start--;
    return this.isInstruction(start) ? start : undefined;
  }

  /** Finds the nearest entry that leads to an instruction. Code that no call leads to starts at its first byte. */
  entryOf(offset: number): number {
    const seen = new Set([offset]);
    for (const at of seen) {
      if (this.program.isRoutine(at)) return at;
      for (const before of this.#runningInto(at)) seen.add(before);
      for (const reference of this.program.referencesInto(at, 1))
        if (isJump(reference) && !reference.isBankUnknown && !this.program.isDispatcher(reference.from))
          seen.add(reference.from);
    }
    return [...seen].reduce((a, b) => Math.min(a, b));
  }

  /** A routine is all that its entry reaches without a call, up to the entries of others. */
  at(entry: number): Routine {
    const known = this.#routines.get(entry);
    if (known) return known;
    const [members, exits] = [new Set([entry]), [] as Link[]];
    for (const offset of members) {
      for (const link of this.#linksFrom(offset)) {
        const to = link.to.romOffset;
        const isOwn =
          to !== undefined && this.isInstruction(to) && (to === entry || !this.program.isRoutine(to));
        if (isOwn && link.kind !== "call" && !this.program.isDispatcher(offset)) members.add(to);
        else exits.push(link);
      }
    }
    const order = (offset: number) => (offset < entry ? offset + this.program.rom.length : offset);
    const routine = {
      entry,
      offsets: [...members].sort((a, b) => order(a) - order(b)),
      exits: exits.sort((a, b) => order(a.from) - order(b.from)),
    };
    this.#routines.set(entry, routine);
    return routine;
  }

  /** Lists the ways into a routine from others, with those whose bank is unknown and could be its own. */
  linksInto(entry: number): Link[] {
    const own = new Set(this.at(entry).offsets);
    const named = this.program.referencesInto(entry, 1).flatMap((reference) => asLink(reference) ?? []);
    const running = this.#runningInto(entry).flatMap((offset) => this.#runningOn(offset) ?? []);
    return [...named, ...running].filter(({ from, kind }) => kind === "call" || !own.has(from));
  }

  #linksFrom(offset: number): Link[] {
    const named = this.program.referencesFrom(offset).map(asLink);
    return [...named, this.#runningOn(offset)].filter((link) => link !== undefined);
  }

  #after(offset: number): number | undefined {
    const { program } = this;
    return program.runsOn(offset)
      ? offset + (program.instructionAt(offset)?.length ?? 0)
      : program.resumesAt(offset);
  }

  #runningOn(from: number): Link | undefined {
    const { program } = this;
    const romOffset = this.#after(from);
    if (romOffset === undefined || !this.isInstruction(romOffset)) return undefined;
    const hasRun = program.kindAt(from) === "ran" && program.kindAt(romOffset) === "ran";
    const to = { address: program.addressOf(romOffset) as number, romOffset };
    return { from, to, kind: "runsOn", hasRun, isBankUnknown: false };
  }

  #runningInto(offset: number): number[] {
    const reach = this.program.kindAt(offset - 1) === "data" ? LONGEST_ARGUMENTS : LONGEST_INSTRUCTION;
    const found = [];
    for (let before = offset - 1; before >= offset - reach; before--)
      if (this.isInstruction(before) && this.#after(before) === offset) found.push(before);
    return found;
  }
}

function asLink(reference: Reference): Link | undefined {
  if (reference.kind === "call") return { ...reference, kind: "call" };
  return isJump(reference) ? { ...reference, kind: "jump" } : undefined;
}
