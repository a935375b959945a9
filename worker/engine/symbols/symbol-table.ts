import type { Answer } from "../../base/calls/declare.ts";
import { CallError, quote } from "../../base/errors.ts";
import type { Names } from "../../base/expressions/address.ts";
import { VALUE_TYPES } from "../../base/memory/reader.ts";
import { LocationIndex, NO_MIRRORS } from "../../formats/symbols/location-index.ts";
import type { Definition } from "../../formats/symbols/symbol-file.ts";
import { type Label, NUMBERED_STATIC, type SymbolFile } from "../../formats/symbols/symbol-file.ts";
import type { Platform } from "../../platforms/contract/platform.ts";
import { platformById } from "../../platforms/index.ts";
import { definitions, games, loadedSymbols, type Signed } from "../storage/records.ts";
import { type Register, registersOf, standsFor } from "./registers.ts";
import { SourceMap } from "./source-map.ts";
import { type NamedMachine, SymbolScope } from "./symbol-scope.ts";
import type { KnownSymbol } from "./variables.ts";

const MAX_NOTES = 5;

/** Local and generated labels rank below the name of the routine that they are in. */
const isMinor = ({ name }: Label) => /[@.]|^__/.test(name);

/** cc65 and SDCC put an underscore before a name from C, also where a file's name qualifies it. */
function spellingsOf(name: string): string[] {
  return [name, `_${name}`, name.replace("::", "::_")];
}

interface Setting {
  registers?: Register[];
  /** The ROM revision that the files describe. */
  sha1?: string | undefined;
}

/** The names that a game's addresses have. Its indexes are built when they are first used. */
export class SymbolTable implements Names {
  /** The assumptions made about the names that a call used. `withNotes` adds them to the call's result. */
  readonly notes = new Set<string>();
  /** The names that a person or an agent defined, resolved for this build. They hide the same names in `files`. */
  readonly own: KnownSymbol[] = [];
  /** The definitions that follow a symbol which this build lacks. */
  readonly lost: Definition[] = [];
  /** A machine sets this from its bus before it uses the table. */
  mirrors = NO_MIRRORS;
  readonly #registers: Map<string, Register>;
  readonly #ownByName = new Map<string, KnownSymbol>();
  #linkedByName: Map<string, KnownSymbol> | undefined;
  #labels: LocationIndex<KnownSymbol> | undefined;
  #source: SourceMap | undefined;
  #withoutOwn: SymbolTable | undefined;

  static async open(game: string, sha1: string): Promise<SymbolTable> {
    const [stored, given, loaded] = await Promise.all([
      games.get(game),
      definitions.values(game),
      loadedSymbols.get(game, sha1),
    ]);
    if (!stored) return new SymbolTable(given, loaded?.files, { sha1 });
    return SymbolTable.on(platformById(stored.platform), sha1, given, loaded?.files);
  }

  static async on(platform: Platform, sha1: string, given: Definition[], files?: SymbolFile[]) {
    return new SymbolTable(given, files, {
      registers: await registersOf(platform),
      sha1,
    });
  }

  constructor(
    readonly given: Definition[] = [],
    readonly files: Signed<SymbolFile>[] = [],
    private readonly setting: Setting = {},
  ) {
    this.#registers = new Map(setting.registers?.map((register) => [register.name, register]));
    for (const definition of given) {
      const symbol = this.place(definition);
      if (symbol) this.#ownByName.set(symbol.name, symbol);
      else this.lost.push(definition);
    }
    this.own = [...this.#ownByName.values()];
  }

  /** The game's names, with the user's own first. */
  get listed(): KnownSymbol[] {
    const hidden = new Set(this.given.map(({ name }) => name));
    return [...this.own, ...[...this.#linked.values()].filter(({ name }) => !hidden.has(name))];
  }

  /** Every name, with the hardware registers last. Another Worker can rebuild the table from this list alone. */
  get defined(): KnownSymbol[] {
    const hardware = [...this.#registers.values()].filter(
      (register) => !this.#linked.has(register.name) && this.#known(register.name) === register,
    );
    return [...this.listed, ...hardware];
  }

  /** Throws for a name whose symbol is gone from this build, since its old address now holds something else. */
  get(name: string): KnownSymbol | undefined {
    const lost = this.lost.find((definition) => definition.name === name);
    if (!lost) return this.#known(name);
    throw new CallError(
      `${quote(name)} follows ${quote(lost.follows?.name ?? "")}, which this build's symbols do not have. Load its symbol file, or define ${quote(name)} again.`,
      404,
    );
  }

  /** Looks a name up in the symbol files and the hardware registers only. */
  linked(name: string): KnownSymbol | undefined {
    for (const spelling of spellingsOf(name)) {
      const found = this.#linked.get(spelling);
      if (found) return found;
    }
    return this.#registers.get(name);
  }

  /** For a name that was defined by a number, finds the build's label of that name if it is at another address. */
  namesakeOf({ name, address }: KnownSymbol): Label | undefined {
    const isNumbered = this.given.some((definition) => definition.name === name && !definition.follows);
    const label = isNumbered ? this.linked(name) : undefined;
    const mirrors = [...this.mirrors(address)];
    const isElsewhere = label && ![...this.mirrors(label.address)].some((mirror) => mirrors.includes(mirror));
    return isElsewhere && !label.isConstant && !label.isRegister ? label : undefined;
  }

  /** Resolves a definition for this build. Without a type of its own, it takes that of the symbol that it follows. */
  place({ follows, ...definition }: Definition): KnownSymbol | undefined {
    const size = VALUE_TYPES[definition.type ?? ""]?.size;
    const isCurrent = definition.sha1 !== undefined && definition.sha1 === this.setting.sha1;
    const isRenumbered =
      definition.sha1 !== undefined && !isCurrent && NUMBERED_STATIC.test(follows?.name ?? "");
    const target = follows && !isRenumbered && this.linked(follows.name);
    if (!target) return !follows || isCurrent ? { ...definition, size: size ?? definition.size } : undefined;
    const { offset } = follows;
    const { name, type, endian, mask } = definition;
    if (!type && offset === 0) return { ...target, name, endian, mask };
    const isInside = offset >= 0 && offset < (target.size ?? 0);
    return {
      name,
      address: target.address + offset,
      romOffset: target.romOffset === undefined ? undefined : target.romOffset + offset,
      size: size ?? (isInside ? (target.size as number) - offset : 1),
      kind: !type && target.kind === "code" ? "code" : undefined,
      ...{ type, endian, mask },
    };
  }

  addressOf(name: string): number | undefined {
    return this.get(name)?.address;
  }

  names(): string[] {
    return this.defined.map(({ name }) => name);
  }

  withNotes(answer: Answer): Answer {
    if (this.notes.size === 0) return answer;
    return {
      ...answer,
      notes: [...((answer.notes as string[]) ?? []), ...[...this.notes].slice(0, MAX_NOTES)],
    };
  }

  scopeOn(machine: NamedMachine): SymbolScope {
    return new SymbolScope(this, machine);
  }

  /** Finds the symbol file's label that a byte belongs to, ignoring the user's own names. */
  labelAt(address: number, romOffset?: number): { item: Label; distance: number } | undefined {
    this.#withoutOwn ??= new SymbolTable([], this.files, this.setting);
    this.#withoutOwn.mirrors = this.mirrors;
    return this.#withoutOwn.#labelIndex.find(address, romOffset);
  }

  /** `romOffset` is the offset that is mapped at the address now, if it shows ROM. */
  nameAt(address: number, romOffset?: number): string | undefined {
    const found = this.#labelIndex.find(address, romOffset);
    return found?.distance === 0 ? found.item.name : undefined;
  }

  /** Returns the nearest name with its distance, such as "update+3". */
  nearest(address: number, romOffset?: number): string | undefined {
    const found = this.#labelIndex.find(address, romOffset);
    return found && (found.distance === 0 ? found.item.name : `${found.item.name}+${found.distance}`);
  }

  get source(): SourceMap {
    this.#source ??= new SourceMap(this.files, this.mirrors);
    return this.#source;
  }

  #known(name: string): KnownSymbol | undefined {
    const own = this.#ownByName;
    // A table that was rebuilt from another table's `defined` has the files' names in `own`.
    const respelt = () => spellingsOf(name).flatMap((spelling) => own.get(spelling) ?? [])[0];
    return own.get(name) ?? this.#linked.get(name) ?? respelt() ?? this.linked(name);
  }

  #registerFor(label: Label): Register | undefined {
    const register = this.#registers.get(label.name);
    if (!register || !standsFor(register, label)) return undefined;
    return label.address === register.address ? register : { ...register, offset: label.address };
  }

  get #linked(): Map<string, KnownSymbol> {
    if (this.#linkedByName) return this.#linkedByName;
    const byName = new Map<string, KnownSymbol>();
    for (const { labels } of this.files)
      for (const label of labels)
        if (!byName.has(label.name)) byName.set(label.name, this.#registerFor(label) ?? label);
    this.#linkedByName = byName;
    return byName;
  }

  get #labelIndex(): LocationIndex<KnownSymbol> {
    if (this.#labels) return this.#labels;
    // A name that one file marks as a constant stays a constant, even if another file does not mark it.
    const isPlace = (label: Label) =>
      !label.isConstant &&
      !this.#linked.get(label.name)?.isConstant &&
      this.#registerFor(label)?.offset === undefined;
    const loaded = this.files.flatMap(({ labels }) => labels.filter(isPlace));
    const ranked = [
      ...this.own.filter(({ isConstant }) => !isConstant),
      ...loaded.filter((label) => !isMinor(label)),
      ...loaded.filter(isMinor),
    ];
    this.#labels = new LocationIndex<KnownSymbol>(ranked, this.mirrors);
    return this.#labels;
  }
}
