/** Changes to a machine's cheats, through the journal. */

import { CallError, quote, unknownName } from "../calls/errors.ts";
import { withChange } from "../machine/mods.ts";
import type { Moddable } from "../machine/rom-edits.ts";
import { limits } from "../protocol/limits.ts";
import { TimeSlicer } from "../timeline/time-slicer.ts";
import { type BadLine, readCht } from "./cht-file.ts";
import { CodeReader } from "./code-reader.ts";
import { type CheatReport, describeCheat } from "./describe.ts";
import type { Cheat } from "./effect.ts";
import { countWrites, MOST_NAME_CHARACTERS, MOST_WRITES } from "./effect-schema.ts";

export interface Wanted {
  code?: string | undefined;
  name?: string | undefined;
  format?: string | undefined;
}

const switchedOff = (cheat: Cheat): Cheat => ({ ...cheat, enabled: false, rom: [], effects: [] });

export class CheatList {
  static async on(machine: Moddable): Promise<CheatList> {
    return new CheatList(machine, await CodeReader.for(machine.emulator));
  }

  private constructor(
    private readonly machine: Moddable,
    readonly reader: CodeReader,
  ) {}

  get all(): readonly Cheat[] {
    return this.machine.emulator.mods.cheats;
  }

  describe(cheat: Cheat): CheatReport {
    return describeCheat(this.machine.emulator, cheat);
  }

  /** Adds a code or, given only a name, finds one that is listed. */
  apply(wanted: Wanted, enabled: boolean): CheatReport {
    const { code, format } = wanted;
    const listed = code === undefined ? this.find(wanted) : this.#withCode(code);
    const read = listed
      ? this.reader.read(listed.code, { format: format ?? listed.format })
      : this.#read(wanted);
    const name = (code && wanted.name) || (listed ?? this.#withCode(read.code))?.name;
    const cheat = { ...(enabled ? read : switchedOff(read)), ...(name && { name }) };
    this.#change([cheat], []);
    return this.describe(cheat);
  }

  find(wanted: Wanted): Cheat {
    const { code, name = "" } = wanted;
    if (code !== undefined) {
      const found = this.#withCode(code) ?? this.#withCode(this.#read(wanted).code);
      if (found) return found;
      throw unknownName(
        "cheat",
        code,
        this.all.map((cheat) => cheat.code),
        404,
      );
    }
    const named = this.all.filter((cheat) => cheat.name?.toLowerCase() === name.toLowerCase());
    const [found] = named;
    if (!found)
      throw unknownName(
        "cheat",
        name,
        this.all.flatMap((cheat) => cheat.name ?? []),
        404,
      );
    if (named.length === 1) return found;
    const codes = named.slice(0, 5).map((cheat) => quote(cheat.code));
    throw new CallError(
      `${named.length} cheats are called ${quote(name)}. Give a "code", such as ${codes.join(", ")}.`,
    );
  }

  remove(cheats: readonly Cheat[]): void {
    this.#change(
      [],
      cheats.map(({ code }) => code),
    );
  }

  /** A code that is listed already stays as it is, unless the file switches it on. */
  async import(file: Uint8Array): Promise<{ cheats: Cheat[]; bad: BadLine[] }> {
    const { entries, bad } = readCht(file);
    if (entries.length > limits.cheats)
      throw new CallError(`A machine holds ${limits.cheats} cheats at most.`);
    const listed = new Map(this.all.map((cheat) => [cheat.code, cheat]));
    const found = new Map<string, Cheat>();
    let key: string | undefined;
    const slicer = new TimeSlicer();
    for (const { line, code, name, enabled } of entries) {
      if (slicer.isDue) await slicer.yield();
      try {
        const read = this.reader.read(code, { key });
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
    this.#change(
      cheats.filter((cheat) => cheat !== listed.get(cheat.code)),
      [],
    );
    return { cheats, bad };
  }

  #withCode(code: string): Cheat | undefined {
    return this.all.find((cheat) => cheat.code === code);
  }

  #read({ code = "", format }: Wanted): Cheat {
    const master = this.all.findLast((cheat) => this.reader.keyIn(cheat));
    return this.reader.read(code, { format, key: master && this.reader.keyIn(master) });
  }

  #change(set: Cheat[], remove: string[]): void {
    if (set.length + remove.length === 0) return;
    const { mods, platform } = this.machine.emulator;
    const change = { kind: "cheats", set, remove } as const;
    const { cheats } = withChange(mods, change);
    if (cheats.length > limits.cheats)
      throw new CallError(`A machine holds ${limits.cheats} cheats at most.`);
    if (countWrites(cheats.flatMap(({ effects }) => effects)) > MOST_WRITES)
      throw new CallError(`Together the cheats would make more than ${MOST_WRITES} writes in a frame.`);
    const most = platform.core.readCheats?.most ?? Infinity;
    if (new Set(cheats.flatMap(({ rom }) => rom.flatMap(({ address }) => address ?? []))).size > most)
      throw new CallError(`${platform.core.libraryName} takes codes for ${most} addresses of ROM at most.`);
    this.machine.apply(change);
  }
}
