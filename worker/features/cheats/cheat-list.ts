/** A game's list of cheats as one machine has it. Only switching a cheat on or off goes through the journal. */

import { CallError, quote, unknownName } from "../../base/errors.ts";
import { limits } from "../../base/limits.ts";
import { TimeSlicer } from "../../base/time-slicer.ts";
import type { Moddable } from "../../engine/emulator/rom-edits.ts";
import { withChange } from "../../engine/journal/mods.ts";
import type { ListedCheat } from "../../engine/storage/records.ts";
import { type BadLine, readCht } from "../../formats/cheats/cht-file.ts";
import type { Cheat } from "../../formats/cheats/effect.ts";
import { countWrites, MOST_NAME_CHARACTERS, MOST_WRITES } from "../../formats/cheats/effect-schema.ts";
import { CodeReader } from "./code-reader.ts";
import { type CheatReport, describeCheat } from "./describe.ts";

export interface CheatQuery {
  code?: string;
  name?: string;
  format?: string;
}

const switchedOff = ({ code, format, name }: ListedCheat): Cheat => ({
  code,
  format,
  ...(name && { name }),
  enabled: false,
  rom: [],
  effects: [],
});

export class CheatList {
  /** The entries that have been added or changed, for the caller to store. */
  readonly changed: ListedCheat[] = [];

  static async on(machine: Moddable, listed: ListedCheat[] = []): Promise<CheatList> {
    const byCode = new Map(listed.map((cheat) => [cheat.code, cheat]));
    return new CheatList(machine, await CodeReader.for(machine.emulator), byCode);
  }

  private constructor(
    private readonly machine: Moddable,
    readonly reader: CodeReader,
    private readonly listed: Map<string, ListedCheat>,
  ) {}

  /** Cheats that the journal has switched come last, in its order. A replay can have some that the game does not list. */
  get all(): readonly Cheat[] {
    const switched = this.machine.emulator.mods.cheats;
    const codes = new Set(switched.map(({ code }) => code));
    const named = (cheat: Cheat) => {
      const name = this.listed.get(cheat.code)?.name;
      return name === undefined ? cheat : { ...cheat, name };
    };
    return [
      ...[...this.listed.values()].filter(({ code }) => !codes.has(code)).map(switchedOff),
      ...switched.map(named),
    ];
  }

  describe(cheat: Cheat): CheatReport {
    return describeCheat(this.machine.emulator, cheat);
  }

  /** Adds a code, or finds a listed one by its name. Unless it `acts`, its writes skip the hardware's handlers. */
  apply(wanted: CheatQuery, enabled: boolean, acts = true): CheatReport {
    const { code, format } = wanted;
    const listed = code === undefined ? this.find(wanted) : this.#withCode(code);
    const read = listed
      ? this.reader.read(listed.code, { format: format ?? listed.format })
      : this.#read(wanted);
    const name = (code && wanted.name) || (listed ?? this.#withCode(read.code))?.name;
    const on = acts ? this.reader.acting(read) : read;
    const cheat = { ...(enabled ? on : switchedOff(read)), ...(name && { name }) };
    this.#change([cheat]);
    return this.describe(cheat);
  }

  find(wanted: CheatQuery): Cheat {
    const { code, name = "" } = wanted;
    if (code !== undefined) {
      const found = this.#withCode(code) ?? this.#withCode(this.#read(wanted).code);
      if (found) return found;
      const codes = this.all.map((cheat) => cheat.code);
      throw unknownName("cheat", code, codes, 404);
    }
    const named = this.all.filter((cheat) => cheat.name?.toLowerCase() === name.toLowerCase());
    const [found] = named;
    const names = this.all.flatMap((cheat) => cheat.name ?? []);
    if (!found) throw unknownName("cheat", name, names, 404);
    if (named.length === 1) return found;
    const codes = named.slice(0, 5).map((cheat) => quote(cheat.code));
    throw new CallError(
      `${named.length} cheats are called ${quote(name)}. Give a "code", such as ${codes.join(", ")}.`,
    );
  }

  remove(cheats: readonly Cheat[]): void {
    const codes = cheats.map(({ code }) => code);
    this.#change([], codes);
  }

  /** A code that is listed already stays as it is, unless the file switches it on. */
  async import(file: Uint8Array): Promise<{ cheats: Cheat[]; bad: BadLine[] }> {
    const { entries, bad } = readCht(file);
    if (entries.length > limits.cheats) throw new CallError(`A game lists ${limits.cheats} cheats at most.`);
    const listed = new Map(this.all.map((cheat) => [cheat.code, cheat]));
    const found = new Map<string, Cheat>();
    let key: string | undefined;
    const slicer = new TimeSlicer();
    for (const { line, code, name, enabled } of entries) {
      if (slicer.isDue) await slicer.yield();
      try {
        const read = this.reader.acting(this.reader.read(code, { key }));
        key = this.reader.keyIn(read) ?? key;
        const known = found.get(read.code) ?? listed.get(read.code);
        const cheat = { ...read, ...(name && { name: name.slice(0, MOST_NAME_CHARACTERS) }) };
        found.set(
          read.code,
          known && (known.enabled || !enabled) ? known : enabled ? cheat : switchedOff(cheat),
        );
      } catch (error) {
        if (!(error instanceof CallError)) throw error;
        bad.push({ line, reason: error.message });
      }
    }
    bad.sort((a, b) => a.line - b.line);
    if (found.size === 0) {
      const first = bad[0] ? ` Line ${bad[0].line}: ${bad[0].reason}` : "";
      throw new CallError(
        `This file has no cheat that the ${this.machine.emulator.platform.name} can use.${first}`,
      );
    }
    const cheats = [...found.values()];
    this.#change(cheats.filter((cheat) => cheat !== listed.get(cheat.code)));
    return { cheats, bad };
  }

  #withCode(code: string): Cheat | undefined {
    return this.all.find((cheat) => cheat.code === code);
  }

  #read({ code = "", format }: CheatQuery): Cheat {
    const master = this.all.findLast((cheat) => this.reader.keyIn(cheat));
    return this.reader.read(code, { format, key: master && this.reader.keyIn(master) });
  }

  #change(set: Cheat[], remove: string[] = []): void {
    for (const { code, format, name } of set) {
      const entry = this.listed.get(code);
      if (entry?.format === format && entry.name === name) continue;
      this.changed.push({ code, format, name });
      this.listed.set(code, { code, format, name });
    }
    for (const code of remove) this.listed.delete(code);
    if (this.listed.size > limits.cheats)
      throw new CallError(`A game lists ${limits.cheats} cheats at most.`);
    const switched = new Set(this.machine.emulator.mods.cheats.map(({ code }) => code));
    this.#switch(
      set.filter(({ code, enabled }) => enabled || switched.has(code)),
      remove.filter((code) => switched.has(code)),
    );
  }

  #switch(set: Cheat[], remove: string[]): void {
    if (set.length + remove.length === 0) return;
    const { mods, platform } = this.machine.emulator;
    const change = { kind: "cheats", set, remove } as const;
    const { cheats } = withChange(mods, change);
    if (countWrites(cheats.flatMap(({ effects }) => effects)) > MOST_WRITES)
      throw new CallError(`Together the cheats would make more than ${MOST_WRITES} writes in a frame.`);
    const most = platform.core.readCheats?.most ?? Infinity;
    if (new Set(cheats.flatMap(({ rom }) => rom.flatMap(({ address }) => address ?? []))).size > most)
      throw new CallError(`${platform.core.libraryName} takes codes for ${most} addresses of ROM at most.`);
    this.machine.apply(change);
  }
}
