import type { Answer } from "../../base/calls/declare.ts";
import { CallError, quote, unlessRefused } from "../../base/errors.ts";
import type { Names } from "../../base/expressions/address.ts";
import { VALUE_TYPES } from "../../base/memory/reader.ts";
import type { Declaration } from "../../formats/c-declarations/declaration.ts";
import { type Dialect, dialectOf } from "../../formats/c-declarations/dialects.ts";
import { LocationIndex, NO_MIRRORS } from "../../formats/symbols/location-index.ts";
import type { Definition, SymbolLocation } from "../../formats/symbols/symbol-file.ts";
import { type Label, NUMBERED_STATIC, type SymbolFile } from "../../formats/symbols/symbol-file.ts";
import type { Platform } from "../../platforms/contract/platform.ts";
import { platformById } from "../../platforms/index.ts";
import {
  comments,
  declarationLists,
  definitions,
  games,
  loadedSymbols,
  type Signed,
  type StoredComment,
} from "../storage/records.ts";
import { CommentIndex, type PlacedComment, placeComment } from "./comments.ts";
import { KnownTypes } from "./known-types.ts";
import { type Register, registersOf, standsFor } from "./registers.ts";
import { SourceMap } from "./source-map.ts";
import { type NamedMachine, SymbolScope } from "./symbol-scope.ts";
import { partAround, partOf, valueTypeOf, withType } from "./typed-symbols.ts";
import type { KnownSymbol } from "./variables.ts";

const MAX_NOTES = 5;
/** No symbol has more dots in its name than this. */
const MAX_STEPS = 16;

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
  dialect?: Dialect;
  /** The C types and constants that a person or an agent declared. */
  declarations?: Declaration[] | undefined;
  comments?: StoredComment[] | undefined;
  /** That revision's bytes, which show whether a comment from another is still on its instruction. */
  rom?: Uint8Array | undefined;
}

/** The names that a game's addresses have. Its indexes are built when they are first used. */
export class SymbolTable implements Names {
  /** The assumptions made about the names that a call used. `withNotes` adds them to the call's result. */
  readonly notes = new Set<string>();
  /** The names that a person or an agent defined, resolved for this build. They hide the same names in `files`. */
  readonly own: KnownSymbol[] = [];
  /** The definitions that follow a symbol, or have a type, which this build lacks. */
  readonly lost: Definition[] = [];
  /** The comments that have a place in this build, with those of the symbol files, and the ones that have none. */
  readonly comments: PlacedComment[];
  readonly lostComments: StoredComment[] = [];
  /** A machine sets this from its bus before it uses the table. */
  mirrors = NO_MIRRORS;
  readonly types: KnownTypes;
  readonly #registers: Map<string, Register>;
  readonly #ownByName = new Map<string, KnownSymbol>();
  #linkedByName: Map<string, KnownSymbol> | undefined;
  #labels: LocationIndex<KnownSymbol> | undefined;
  #commentIndex: CommentIndex | undefined;
  #source: SourceMap | undefined;
  #withoutOwn: SymbolTable | undefined;

  static async open(game: string, sha1: string, rom?: Uint8Array): Promise<SymbolTable> {
    const [stored, given, loaded, declared, written] = await Promise.all([
      games.get(game),
      definitions.values(game),
      loadedSymbols.get(game, sha1),
      declarationLists.get(game),
      comments.values(game),
    ]);
    if (!stored) return new SymbolTable(given, loaded?.files, { sha1 });
    return SymbolTable.on(platformById(stored.platform), sha1, given, loaded?.files, declared?.declarations, {
      comments: written,
      rom,
    });
  }

  static async on(
    platform: Platform,
    sha1: string,
    given: Definition[],
    files?: SymbolFile[],
    declarations?: Declaration[],
    commented?: Pick<Setting, "comments" | "rom">,
  ) {
    return new SymbolTable(given, files, {
      ...commented,
      registers: await registersOf(platform),
      sha1,
      dialect: dialectOf(platform.cpus[0]),
      declarations,
    });
  }

  constructor(
    readonly given: Definition[] = [],
    readonly files: Signed<SymbolFile>[] = [],
    private readonly setting: Setting = {},
  ) {
    this.#registers = new Map(setting.registers?.map((register) => [register.name, register]));
    this.types = new KnownTypes(files, setting.declarations, setting.dialect);
    for (const definition of given) {
      const symbol = this.place(definition);
      if (symbol) this.#ownByName.set(symbol.name, symbol);
      else this.lost.push(definition);
    }
    this.own = [...this.#ownByName.values()];
    this.comments = files.flatMap((file) => file.comments ?? []);
    const revision = {
      sha1: setting.sha1,
      rom: setting.rom,
      labelNamed: (name: string) => this.linked(name),
    };
    for (const stored of setting.comments ?? []) {
      const placed = placeComment(stored, revision);
      if (placed) this.comments.push(placed);
      else this.lostComments.push(stored);
    }
  }

  /** The game's names, with the user's own first. */
  get listed(): KnownSymbol[] {
    const hidden = new Set(this.given.map(({ name }) => name));
    return [...this.own, ...[...this.#linked.values()].filter(({ name }) => !hidden.has(name))];
  }

  /** All that another Worker needs to give `on`, so that it reads expressions as this table does. */
  get portable(): [given: Definition[], files: SymbolFile[], declarations: Declaration[]] {
    const files = this.files.map(({ name, format, labels, types }) => ({
      name,
      format,
      labels,
      types,
      lines: [],
      sources: [],
    }));
    return [this.given, files, this.types.declarations];
  }

  /** Throws for a name whose symbol is gone from this build, since its old address now holds something else. */
  get(name: string): KnownSymbol | undefined {
    const lost = this.lost.find((definition) => definition.name === name);
    if (!lost) return this.#known(name);
    const { follows, declaredAs } = lost;
    if (declaredAs !== undefined && !unlessRefused(() => this.types.complete(declaredAs)))
      throw new CallError(
        `${quote(name)} has the type ${quote(declaredAs)}, which is no longer known. Declare that, or define ${quote(name)} again.`,
        404,
      );
    throw new CallError(
      `${quote(name)} follows ${quote(`${follows?.name}${follows?.part ?? ""}`)}, which this build's symbols do not have. Load its symbol file, or define ${quote(name)} again.`,
      404,
    );
  }

  /** Splits `coins[1].x` into the longest symbol that it starts with, and the part that follows. */
  rootOf(text: string): { symbol: KnownSymbol; part: string } | undefined {
    const ends = [...text.matchAll(/[.[]|$/g)].map(({ index }) => index).reverse();
    for (const end of ends.slice(-MAX_STEPS)) {
      const symbol = this.get(text.slice(0, end));
      if (symbol) return { symbol, part: text.slice(end) };
    }
    return undefined;
  }

  /** Finds a symbol, or a part of one that is always at the same place, such as `coins[1].x`. */
  find(text: string): KnownSymbol | undefined {
    const root = this.rootOf(text);
    return root && partOf(root.symbol, root.part);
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
  place(definition: Definition): KnownSymbol | undefined {
    const { name, follows, declaredAs, endian, mask } = definition;
    const symbol = this.#position(definition);
    if (declaredAs === undefined)
      return symbol && (endian || mask !== undefined) ? { ...symbol, typed: undefined } : symbol;
    const type = unlessRefused(() => this.types.complete(declaredAs));
    const typed = symbol && type && withType(symbol, type);
    const isOverAll = follows?.offset === 0 && spellingsOf(name).includes(follows.name);
    const built = isOverAll && symbol?.kind !== "code" ? this.linked(follows.name)?.size : undefined;
    if (!typed || built === undefined || typed.size === built)
      return typed && { ...typed, doubt: this.types.doubtAbout(declaredAs) };
    return {
      ...typed,
      doubt: `${quote(name)} has ${built} bytes in this build, but its declared type ${quote(declaredAs)} has ${typed.size}. If the source has changed, declare it again.`,
    };
  }

  #position({ follows, ...definition }: Definition): KnownSymbol | undefined {
    const size = VALUE_TYPES[definition.type ?? ""]?.size;
    const isCurrent = definition.sha1 !== undefined && definition.sha1 === this.setting.sha1;
    const isRenumbered =
      definition.sha1 !== undefined && !isCurrent && NUMBERED_STATIC.test(follows?.name ?? "");
    const whole = follows && !isRenumbered && this.linked(follows.name);
    const target = whole && partOf(whole, follows.part ?? "");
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
    return this.find(name)?.address;
  }

  names(): string[] {
    const hardware = [...this.#registers.values()].filter(
      (register) => !this.#linked.has(register.name) && this.#known(register.name) === register,
    );
    return [...this.listed, ...hardware].map(({ name }) => name);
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

  commentsAt(place: SymbolLocation): PlacedComment[] {
    this.#commentIndex ??= new CommentIndex(this.comments, this.mirrors);
    return this.#commentIndex.at(place);
  }

  /** Joins the comments on a place, each on a line of its own. */
  commentAt(address: number, romOffset?: number): string | undefined {
    const texts = this.commentsAt({ address, romOffset }).map(({ text }) => text);
    return [...new Set(texts)].join("\n") || undefined;
  }

  /** Returns the nearest name with its distance, such as "update+3". */
  nearest(address: number, romOffset?: number): string | undefined {
    const found = this.#labelIndex.find(address, romOffset);
    return found && (found.distance === 0 ? found.item.name : `${found.item.name}+${found.distance}`);
  }

  /** Names the member or element that some bytes are in, such as "coins[1].x". `type` is a key of `VALUE_TYPES`. */
  partAt(
    address: number,
    length: number,
    romOffset?: number,
  ): { name: string; type: string | undefined } | undefined {
    const found = this.#labelIndex.find(address, romOffset);
    const symbol = found && this.#known(found.item.name);
    if (!symbol?.typed || !found || symbol.address !== found.item.address) return undefined;
    const { part, type } = partAround(symbol.typed, found.distance, length);
    return part === "" ? undefined : { name: symbol.name + part, type: valueTypeOf(type) };
  }

  get source(): SourceMap {
    this.#source ??= new SourceMap(this.files, this.mirrors);
    return this.#source;
  }

  #known(name: string): KnownSymbol | undefined {
    const own = this.#ownByName;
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
    for (const { labels, types: table } of this.files)
      for (const label of labels) {
        const first = byName.get(label.name);
        const typed = table && label.cType !== undefined && withType(label, { table, id: label.cType });
        if (!first) byName.set(label.name, this.#registerFor(label) ?? (typed || label));
        // A build often has two symbol files, of which only one has types.
        else if (typed && !first.typed && first.address === label.address) byName.set(label.name, typed);
      }
    this.#linkedByName = byName;
    return byName;
  }

  /** The names that stand for places, and not for numbers. Of several for one place, the best comes first. */
  get places(): KnownSymbol[] {
    // A name that one file marks as a constant stays a constant, even if another file does not mark it.
    const isPlace = (label: Label) =>
      !label.isConstant &&
      !this.#linked.get(label.name)?.isConstant &&
      this.#registerFor(label)?.offset === undefined;
    const loaded = this.files.flatMap(({ labels }) => labels.filter(isPlace));
    return [
      ...this.own.filter(({ isConstant }) => !isConstant),
      ...loaded.filter((label) => !isMinor(label)),
      ...loaded.filter(isMinor),
    ];
  }

  get #labelIndex(): LocationIndex<KnownSymbol> {
    this.#labels ??= new LocationIndex<KnownSymbol>(this.places, this.mirrors);
    return this.#labels;
  }
}
