import type { Names } from "../expressions/address.ts";
import { definitions, games, loadedSymbols } from "../storage/records.ts";
import { homeOn } from "./mirrors.ts";
import { PlaceIndex } from "./place-index.ts";
import type { Label, Place, Source, SymbolFile } from "./symbol-file.ts";
import type { Definition } from "./variables.ts";

export type KnownSymbol = Definition & Label;

export interface SourcePosition {
  file: string;
  line: number;
  text?: string;
}

type Line = Place & { file: string; line: number };

/** A routine's own name says more than that of a label inside it, or one that a tool made up. */
const isMinor = ({ name }: Label) => /[@.]|^__/.test(name);

/** The names that a game's addresses have. Its indexes are built when they are first used. */
export class SymbolTable implements Names {
  #byName: Map<string, KnownSymbol> | undefined;
  #labels: PlaceIndex<KnownSymbol> | undefined;
  #lines: PlaceIndex<Line> | undefined;
  readonly #sourceLines = new Map<string, string[] | undefined>();

  /** Without `sha1`, it has only the names that hold for every revision. */
  static async open(game: string, sha1?: string): Promise<SymbolTable> {
    const loaded = sha1 === undefined ? undefined : await loadedSymbols.get(game, sha1);
    const home = homeOn((await games.get(game))?.platform);
    return new SymbolTable(await definitions.values(game), loaded?.files, home);
  }

  /** `own` are the names that a person or an agent gave. They hide those of `files`. */
  constructor(
    readonly own: Definition[] = [],
    readonly files: SymbolFile[] = [],
    private readonly home = homeOn(),
  ) {}

  /** Every name, with `own` first. */
  get defined(): KnownSymbol[] {
    return [...this.#named.values()];
  }

  get(name: string): KnownSymbol | undefined {
    return this.#named.get(name);
  }

  addressOf(name: string): number | undefined {
    return this.get(name)?.address;
  }

  names(): string[] {
    return [...this.#named.keys()];
  }

  /** `romOffset` is where the address leads now, if that is the ROM. */
  nameAt(address: number, romOffset?: number): string | undefined {
    const found = this.#labelIndex.find(address, romOffset);
    return found?.distance === 0 ? found.item.name : undefined;
  }

  /** Such as "update+3". */
  nearest(address: number, romOffset?: number): string | undefined {
    const found = this.#labelIndex.find(address, romOffset);
    return found && (found.distance === 0 ? found.item.name : `${found.item.name}+${found.distance}`);
  }

  sourceAt(address: number, romOffset?: number): SourcePosition | undefined {
    this.#lines ??= new PlaceIndex<Line>(
      this.files.flatMap(({ lines, sources }) =>
        lines.map((line) => ({ ...line, file: (sources[line.source] as Source).name })),
      ),
      this.home,
    );
    const found = this.#lines.find(address, romOffset);
    if (!found) return undefined;
    const { file, line } = found.item;
    if (!this.#sourceLines.has(file)) this.#sourceLines.set(file, this.sourceText(file)?.split("\n"));
    const text = this.#sourceLines.get(file)?.[line - 1]?.trim();
    return text === undefined ? { file, line } : { file, line, text };
  }

  /** Its lines end with "\n" alone. */
  sourceText(file: string): string | undefined {
    return this.files.flatMap(({ sources }) => sources).find(({ name }) => name === file)?.text;
  }

  get #named(): Map<string, KnownSymbol> {
    if (this.#byName) return this.#byName;
    this.#byName = new Map();
    for (const group of [this.own, ...this.files.map(({ labels }) => labels)])
      for (const symbol of group) if (!this.#byName.has(symbol.name)) this.#byName.set(symbol.name, symbol);
    return this.#byName;
  }

  get #labelIndex(): PlaceIndex<KnownSymbol> {
    if (this.#labels) return this.#labels;
    const loaded = this.files.flatMap(({ labels }) => labels.filter(({ isConstant }) => !isConstant));
    const ranked = [...this.own, ...loaded.filter((label) => !isMinor(label)), ...loaded.filter(isMinor)];
    this.#labels = new PlaceIndex<KnownSymbol>(ranked, this.home);
    return this.#labels;
  }
}
