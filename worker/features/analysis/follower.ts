/**
 * Follows code and records it. Whatever is surer comes first, so that it can refute the rest: first the destinations
 * that instructions name, then tables, then the far sides of branches that seemed always taken, and last pointers.
 */

import type { CodeLayout } from "../../platforms/contract/code-layout.ts";
import { type CodeReader, isLiteral, type Path } from "./code-reader.ts";
import type { Line } from "./cpus/semantics.ts";
import type { Access, State } from "./cpus/state.ts";
import { type Findings, Mark } from "./findings.ts";
import { Pointers } from "./pointers.ts";
import type { Reference } from "./program.ts";
import { type Edge, isEnteredOtherwise, type Skipped, type Step, Steps } from "./steps.ts";
import { findPointer, findTable } from "./tables.ts";

/** The most instructions that are checked before a doubtful start is believed. */
const MOST_CHECKED = 300;

export class Follower {
  readonly #findings: Findings;
  readonly #steps: Steps;
  readonly #pointers: Pointers;
  readonly #pending: Path[] = [];
  readonly #computed: { from: Line; jump: NonNullable<Step["computed"]> }[] = [];
  #skipped: Skipped[] = [];

  constructor(
    private readonly reader: CodeReader,
    layout: CodeLayout,
  ) {
    this.#findings = reader.findings;
    this.#steps = new Steps(reader);
    this.#pointers = new Pointers(reader, layout.ramVectors ?? []);
  }

  /** Follows all that instructions lead to from a place. It yields often, so that its caller can take a break. */
  *follow(path: Path): Generator<void> {
    this.#pending.push(path);
    yield* this.#drain();
  }

  /** Whether every path from a doubtful start reads as code, up to where it returns or joins known code. */
  isPlausible(start: Path): boolean {
    const { reader } = this;
    const isKnown = (offset: number) => this.#findings.has(offset, Mark.START);
    if (!reader.isSoundStart(start)) return false;
    let isSound = true;
    const path = { ...start, state: start.state.clone(), trail: [] };
    this.#steps.survey(
      path,
      MOST_CHECKED,
      (_, step) => {
        const callsCode = ({ kind, path }: Edge) => kind !== "call" || !path || reader.isSoundStart(path);
        isSound = step?.edges.every(callsCode) ?? false;
        return isSound ? undefined : "stop";
      },
      isKnown,
    );
    return isSound;
  }

  /** Follows the tables and the branches that were put off, until there are none. */
  *settle(): Generator<void> {
    do {
      for (let next = this.#computed.shift(); next; next = this.#computed.shift()) {
        this.#resolve(next.from, next.jump);
        yield;
        yield* this.#drain();
      }
      this.#releaseSkipped();
      yield* this.#drain();
    } while (this.#computed.length > 0);
  }

  *followPointers(): Generator<void> {
    for (let isDone = false; !isDone; ) {
      isDone = true;
      for (const candidate of this.#pointers.candidates()) {
        yield;
        if (!candidate || !this.isPlausible(candidate.path)) continue;
        const { path, jump } = candidate;
        this.#findings.mark(path.romOffset, jump?.kind === "jump" ? Mark.LABEL | Mark.ROUTINE : Mark.ROUTINE);
        if (jump)
          this.#findings.addReference({ ...jump, to: { address: path.pc, romOffset: path.romOffset } });
        if (this.#findings.has(path.romOffset, Mark.FOLLOWED)) continue;
        isDone = false;
        yield* this.follow(path);
        while (this.#computed.length > 0) yield* this.settle();
      }
      yield* this.settle();
    }
  }

  *#drain(): Generator<void> {
    for (let path = this.#pending.pop(); path; path = this.#pending.pop()) {
      this.#followBlock(path);
      yield;
    }
  }

  #followBlock(path: Path): void {
    const { reader } = this;
    const findings = this.#findings;
    if (findings.has(path.romOffset, Mark.FOLLOWED) || !reader.isSoundStart(path)) return;
    for (;;) {
      const line = reader.next(path);
      if (!line) return;
      const offset = line.romOffset;
      findings.addInstruction(offset, line, path.state.mode);
      findings.mark(offset, Mark.FOLLOWED);
      const step = this.#steps.take(path, line);
      this.#record(line, step, path.state);
      if (!step.next) return;
      const isCut = line.flow !== "next" || line.target !== undefined || /^(plp|xce)/.test(line.mnemonic);
      // What follows an instruction that ran has not been checked with it.
      if (
        isCut ||
        findings.has(offset, Mark.RAN) !== findings.has(path.romOffset, Mark.RAN) ||
        path.romOffset !== offset + line.length
      ) {
        this.#pending.push(path);
        return;
      }
      if (findings.has(path.romOffset, Mark.FOLLOWED | Mark.DATA)) return;
    }
  }

  #record(line: Line, step: Step, state: State): void {
    const findings = this.#findings;
    const from = line.romOffset;
    const after = from + line.length;
    for (const access of step.accesses) this.#recordAccess(line, access, state);
    const arrivals = findings.subject.log.arrivals.get(from);
    // Where a direct jump has run, the log knows its bank better than any inference.
    for (const edge of step.edges)
      if (
        !arrivals ||
        line.target === undefined ||
        edge.address !== line.target ||
        arrivals.has(edge.path?.romOffset ?? -1)
      )
        this.#recordEdge(from, edge);
    for (const offset of arrivals ?? []) this.#recordArrival(line, step, offset);
    if (step.computed) this.#computed.push({ from: line, jump: step.computed });
    if (step.skipped) this.#skipped.push(step.skipped);
    const next = step.next?.romOffset;
    if (next === after) findings.mark(from, Mark.RUNS_ON);
    else if (next !== undefined) {
      findings.resumptions.set(from, next);
      if (step.next?.pc !== line.pc + line.length) findings.addData(after, next - after);
    }
  }

  #recordArrival(line: Line, step: Step, romOffset: number): void {
    const address = this.#findings.addressOf(romOffset);
    const isCall = step.edges[0]?.kind === "call" || step.computed?.kind === "call";
    const kind = isCall ? "call" : line.flow === "branch" ? "branch" : "jump";
    if (address !== undefined)
      this.#findings.addReference({ from: line.romOffset, to: { address, romOffset }, kind });
    this.#findings.mark(romOffset, isCall ? Mark.ROUTINE : Mark.LABEL);
  }

  #recordEdge(from: number, { kind, address, path }: Edge): void {
    const isBankUnknown = !path && this.reader.banks.isRom(address);
    this.#findings.addReference({ from, to: { address, romOffset: path?.romOffset }, kind, isBankUnknown });
    if (!path) return;
    this.#findings.mark(path.romOffset, kind === "call" ? Mark.ROUTINE : Mark.LABEL);
    if (!this.#findings.has(path.romOffset, Mark.FOLLOWED)) this.#pending.push(path);
  }

  #recordAccess(line: Line, access: Access, state: State): void {
    const { kind, address, size, isIndexed } = access;
    if (kind === "select") return;
    const { banks } = this.reader;
    const findings = this.#findings;
    const { map } = findings.subject;
    // A write to ROM goes to the mapper, and a variable is not part of the code that was copied beside it.
    const isToMapper = kind === "write" && map.isRom(address);
    const isInFile = map.isRom(address) || map.runsFromRam || isLiteral(line, address);
    const romOffset =
      isInFile && !isToMapper && !access.isBankUnknown ? banks.offsetOf(address, line, state) : undefined;
    const isBankUnknown =
      !isToMapper && romOffset === undefined && (access.isBankUnknown || banks.isRom(address));
    findings.addReference({
      from: line.romOffset,
      to: { address, romOffset },
      kind,
      size,
      isIndexed,
      isBankUnknown,
    });
    this.#pointers.note(line, access, state);
    if (romOffset === undefined) return;
    findings.mark(romOffset, Mark.NAMED);
    if (kind === "read" && isLiteral(line, address)) findings.addData(romOffset, size);
  }

  #resolve(from: Line, jump: NonNullable<Step["computed"]>): void {
    const { reader } = this;
    const findings = this.#findings;
    const { kind } = jump;
    if (!findings.has(from.romOffset, Mark.START)) return;
    if (jump.shared) findings.mark((jump.trail.at(-1) as Line).romOffset, Mark.DISPATCHER);
    const table = findTable(reader, jump);
    const pointer = table || jump.isResolved ? undefined : findPointer(reader, jump);
    if (pointer !== undefined) this.#pointers.noteJump(pointer, { from: from.romOffset, kind });
    const isCode = (path: Path, isBounded: boolean) =>
      isBounded ? reader.isSoundStart(path) : this.isPlausible(path);
    for (const { parts, address, path } of [...(table?.entries(isCode) ?? [])]) {
      const to: Reference["to"] = { address, romOffset: path?.romOffset };
      for (const { offset, size } of joined(parts)) {
        findings.addData(offset, size);
        findings.addReference({ from: offset, to, kind: "table", size, isBankUnknown: !path });
      }
      if (path && kind === "call") path.state = path.state.blank();
      this.#recordEdge(from.romOffset, { kind, address, path });
    }
  }

  #releaseSkipped(): void {
    const findings = this.#findings;
    const isLabel = (offset: number) => findings.has(offset, Mark.LABEL | Mark.ROUTINE);
    this.#skipped = this.#skipped.filter((skipped) => {
      const { path } = skipped;
      const hasFallenThrough = findings.has(path.romOffset, Mark.RAN) && !isLabel(path.romOffset);
      if (!hasFallenThrough && !isEnteredOtherwise(skipped, isLabel)) return true;
      findings.mark((path.trail.at(-1) as Line).romOffset, Mark.RUNS_ON);
      this.#pending.push(path);
      return false;
    });
  }
}

/** An 8-bit CPU reads the bytes of a word one by one. */
function joined(parts: { offset: number; size: number }[]) {
  const extents: typeof parts = [];
  for (const { offset, size } of parts.toSorted((a, b) => a.offset - b.offset)) {
    const last = extents.at(-1);
    if (last && offset <= last.offset + last.size) last.size = offset + size - last.offset;
    else extents.push({ offset, size });
  }
  return extents;
}
