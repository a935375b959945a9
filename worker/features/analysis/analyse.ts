/** Finds a ROM's code from its vectors, the code/data log and its symbols. */

import { CallError } from "../../base/errors.ts";
import { TimeSlicer } from "../../base/time-slicer.ts";
import { type CallControl, cancelled } from "../../engine/emulator/stepper.ts";
import { addressRunAt, type CodeLog, emptyLog, Logged, loggedMode } from "../../formats/code-log/code-log.ts";
import { loadDecoder } from "../../formats/instructions/decoders.ts";
import type { InstructionSet, Mode } from "../../formats/instructions/instruction.ts";
import type { SymbolFile, SymbolLocation } from "../../formats/symbols/symbol-file.ts";
import type { CodeLayout, EntryPoint } from "../../platforms/contract/code-layout.ts";
import type { Platform } from "../../platforms/contract/platform.ts";
import { Banks } from "./banks.ts";
import { CodeReader, type Path } from "./code-reader.ts";
import { semanticsOf } from "./cpus/index.ts";
import { Findings, Mark, type Subject } from "./findings.ts";
import { Follower } from "./follower.ts";
import type { Program } from "./program.ts";

interface AnalysisRequest {
  rom: Uint8Array;
  platform: Platform;
  log?: CodeLog | undefined;
  symbols?: SymbolFile[] | undefined;
  /** Lets a call cancel the work, and hear of its progress. */
  control?: Pick<CallControl, "cancelled" | "onProgress"> | undefined;
}

const MODES: Partial<Record<InstructionSet, Subject["modes"]>> = { arm: "thumb", "65816": "widths" };
const BYTES_BETWEEN_BREAKS = 0x1000;

class Analysis {
  readonly findings: Findings;
  readonly #reader: CodeReader;
  readonly #follower: Follower;
  /** Most programs for the 65816 leave the direct page at 0. */
  readonly #usualMode: Mode;

  constructor(
    subject: Subject,
    private readonly layout: CodeLayout,
    private readonly symbols: SymbolFile[],
    set: InstructionSet,
    isBigEndian: boolean,
  ) {
    const banks = new Banks(subject.map, layout, subject.log);
    this.findings = new Findings(subject, banks);
    this.#reader = new CodeReader(this.findings, banks, semanticsOf(set), isBigEndian);
    this.#follower = new Follower(this.#reader, layout);
    this.#usualMode = subject.modes === "widths" ? { directPage: 0 } : {};
  }

  *run(): Generator<void> {
    const { entries } = this.layout;
    yield* this.#markLogged();
    this.#markData();
    for (const entry of entries) if (!entry.mayBeUnused) yield* this.#enter(entry);
    for (const entry of entries)
      if (this.findings.has(this.#offsetOf(entry) ?? -1, Mark.RAN)) yield* this.#enter(entry);
    yield* this.#followLogged(Mark.ROUTINE);
    yield* this.#followLogged(Mark.RAN);
    yield* this.#follower.settle();
    for (const entry of entries) yield* this.#enter(entry);
    yield* this.#follower.settle();
    yield* this.#followSymbols();
    yield* this.#follower.followPointers();
  }

  *#markLogged(): Generator<void> {
    const { findings } = this;
    const { log, map, modes, rom } = findings.subject;
    let [ran, alsoRead] = [0, 0];
    for (let offset = 0; offset < rom.length; offset++) {
      if (offset % BYTES_BETWEEN_BREAKS === 0) yield;
      const flags = log.flags[offset] ?? 0;
      if (!(flags & (Logged.OPCODE | Logged.CODE))) continue;
      // The halves of Thumb's `bl` run one by one, and an imported log may not say where instructions start.
      if (findings.has(offset, Mark.OPERAND) && (modes === "thumb" || !(flags & Logged.OPCODE))) continue;
      const pc = addressRunAt(log, offset) ?? map.addressOf(offset);
      if (pc === undefined) continue;
      const mode = modes ? loggedMode(flags, modes === "thumb") : {};
      findings.addInstruction(offset, this.#reader.decode({ pc, romOffset: offset }, mode), mode);
      findings.mark(
        offset,
        Mark.RAN | (flags & Logged.ROUTINE ? Mark.ROUTINE : 0) | (flags & Logged.JUMPED_TO ? Mark.LABEL : 0),
      );
      ran++;
      if (flags & Logged.DATA) alsoRead++;
    }
    this.#reader.trustsLoggedData = alsoRead <= ran / 2;
  }

  #markData(): void {
    const { header = [], entries } = this.layout;
    for (const { offset, length } of [...header, ...entries.flatMap(({ vector }) => vector ?? [])])
      this.findings.addData(offset, length);
    for (const { labels, marks = [] } of this.symbols) {
      const blocks = [
        ...labels.filter(({ kind }) => kind === "block"),
        ...marks.filter(({ kind }) => kind === "data"),
      ];
      for (const { romOffset } of blocks) if (romOffset !== undefined) this.findings.addData(romOffset, 1);
    }
  }

  #offsetOf({ address, offset }: Pick<EntryPoint, "address" | "offset">): number | undefined {
    return offset ?? this.#reader.banks.offsetOf(address, undefined);
  }

  #pathAt(pc: number, romOffset: number, mode: Mode = {}): Path {
    return this.#reader.newPath({ pc, romOffset }, { ...this.#usualMode, ...mode });
  }

  *#enter(entry: EntryPoint): Generator<void> {
    const { findings } = this;
    const { name, address, vector, mode } = entry;
    const romOffset = this.#offsetOf(entry);
    if (findings.entryNames(romOffset ?? -1).includes(name) && !vector) return;
    const path = romOffset === undefined ? undefined : this.#pathAt(address, romOffset, mode);
    if (path && entry.mayBeUnused && !this.#follower.isPlausible(path)) return;
    // A handler at a fixed address is unused if other code runs through that address.
    if (path && entry.mayBeUnused && !vector && this.#isInsideCode(path.romOffset)) return;
    if (vector)
      findings.addReference({
        from: vector.offset,
        to: { address, romOffset },
        kind: "vector",
        size: vector.length,
      });
    if (!path) return;
    findings.entries.set(path.romOffset, [...new Set([...findings.entryNames(path.romOffset), name])]);
    findings.mark(path.romOffset, Mark.ROUTINE);
    yield* this.#follower.follow(path);
  }

  #isInsideCode(offset: number): boolean {
    return this.findings.has(offset, Mark.START) && !this.findings.has(offset, Mark.ROUTINE);
  }

  *#followLogged(mark: number): Generator<void> {
    const { findings } = this;
    const { marks } = findings;
    for (let offset = 0; offset < marks.length; offset++) {
      const own = marks[offset] as number;
      if (own & mark && own & Mark.RAN && !(own & Mark.FOLLOWED))
        yield* this.#follower.follow(this.#pathAt(findings.addressOf(offset) as number, offset));
    }
  }

  *#followSymbols(): Generator<void> {
    const { findings } = this;
    const marks = this.symbols.flatMap((file) => file.marks ?? []).filter(({ kind }) => kind !== "data");
    const thumbAt = new Map(marks.map(({ address, kind }) => [address, kind === "thumb"]));
    const routines = this.symbols.flatMap((file) => file.routines ?? []);
    const labels = this.symbols.flatMap((file) => file.labels.filter(({ kind }) => kind === "code"));
    const functions = new Set<SymbolLocation>([
      ...routines,
      ...labels.filter(({ address }) => thumbAt.has(address)),
    ]);
    for (const place of [...routines, ...labels, ...marks]) {
      const { address } = place;
      const romOffset = this.#offsetOf({ address, offset: place.romOffset });
      const thumb = thumbAt.get(address);
      if (romOffset === undefined || (findings.subject.modes === "thumb" && thumb === undefined)) continue;
      const path = this.#pathAt(address, romOffset, thumb === undefined ? {} : { thumb });
      const isNew = !findings.has(romOffset, Mark.START);
      if (isNew && !functions.has(place) && thumb === undefined && !this.#follower.isPlausible(path))
        continue;
      if (isNew || functions.has(place)) findings.mark(romOffset, Mark.ROUTINE);
      yield* this.#follower.follow(path);
      if (isNew) yield* this.#follower.settle();
    }
  }
}

export async function analyse({
  rom,
  platform,
  log,
  symbols = [],
  control,
}: AnalysisRequest): Promise<Program> {
  const [cpu] = platform.cpus;
  const [{ romLayout }, described] = await Promise.all([platform.romLayout(), cpu.instrumentation?.()]);
  const set = described?.instrumentation.instructionSet;
  if (!set) throw new CallError(`romtab cannot read the code of the ${platform.name}.`);
  const subject: Subject = {
    rom,
    log: log ?? emptyLog(0),
    map: platform.addressMap(rom),
    decoder: await loadDecoder(set),
    modes: MODES[set],
  };
  const analysis = new Analysis(subject, romLayout.code(rom), symbols, set, cpu.endian === "big");
  const slicer = new TimeSlicer();
  for (const _ of analysis.run()) {
    if (!slicer.isDue) continue;
    control?.onProgress({ done: 0, total: 0 });
    await slicer.yield();
    if (control?.cancelled) throw cancelled();
  }
  return analysis.findings;
}
