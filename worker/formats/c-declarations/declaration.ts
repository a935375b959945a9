/** One declaration of C types or constants, which can be read again without the text around it. */
export interface Declaration {
  /** The tags and typedefs that it defines, the outermost last. A tag has its keyword, as in `struct Coin`. */
  types: string[];
  constants: string[];
  /** Its text, with macros expanded and comments gone. */
  source: string;
  /** The name of the file that it was read from. */
  file?: string | undefined;
}

type Names = Pick<Declaration, "types" | "constants">;

export const namesOf = ({ types, constants }: Names): string[] => [...types, ...constants];

export const nameOfDeclaration = ({ types, constants }: Names): string => types.at(-1) ?? constants[0] ?? "";

/**
 * Adds declarations to a list. Each takes the place of those that define one of its types or, if they define no type,
 * one of its constants. Those are `displaced`, unless their text was the same.
 */
export function withDeclarations<Item extends Declaration>(
  list: Item[],
  added: Item[],
): { list: Item[]; displaced: Item[] } {
  const keysOf = ({ types, constants }: Names) => (types.length > 0 ? types : constants);
  const kept = new Set(list);
  const owners = new Map(list.flatMap((item) => keysOf(item).map((key) => [key, item])));
  for (const item of added) {
    const rivals = keysOf(item).flatMap((key) => owners.get(key) ?? []);
    if (rivals.some((rival) => kept.has(rival) && rival.source === item.source)) continue;
    for (const rival of rivals) kept.delete(rival);
    for (const key of keysOf(item)) owners.set(key, item);
    kept.add(item);
  }
  return { list: [...kept], displaced: list.filter((item) => !kept.has(item)) };
}
