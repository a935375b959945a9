import type { Names } from "../expressions/address.ts";
import { definitions } from "../storage/records.ts";
import type { Definition } from "./variables.ts";

/** The names that a game's addresses have. */
export class SymbolTable implements Names {
  readonly #byName: Map<string, Definition>;

  static async open(game: string): Promise<SymbolTable> {
    return new SymbolTable(await definitions.values(game));
  }

  constructor(readonly defined: Definition[] = []) {
    this.#byName = new Map(defined.map((definition) => [definition.name, definition]));
  }

  get(name: string): Definition | undefined {
    return this.#byName.get(name);
  }

  addressOf(name: string): number | undefined {
    return this.get(name)?.address;
  }

  names(): string[] {
    return [...this.#byName.keys()];
  }
}
