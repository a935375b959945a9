/** The file of `ld65 --dbgfile` has a record on each line, and the records refer to each other by `id`. */

export type Fields = Record<string, string | undefined>;

/** The kinds of record that romtab reads, and the numeric fields that each must have. */
const NUMBERS = {
  file: ["id"],
  mod: ["id"],
  type: ["id"],
  seg: ["id", "start", "size"],
  span: ["id", "start", "size"],
  scope: ["id"],
  sym: ["id"],
  csym: ["id"],
  line: ["id", "line"],
};

type Kind = keyof typeof NUMBERS;
export type Records = Record<Kind, Map<string | undefined, Fields>>;

export const LineType = { C: "1", MACRO: "2" } as const;

const DEEPEST_SCOPE = 32;

export function emptyRecords(): Records {
  return Object.fromEntries(Object.keys(NUMBERS).map((kind) => [kind, new Map()])) as Records;
}

/** Returns whether the line is a sound record. */
export function addRecord(records: Records, line: string): boolean {
  const kind = /^([a-z]+)\s+\w+=/i.exec(line)?.[1]?.toLowerCase();
  if (kind === undefined || !Object.hasOwn(NUMBERS, kind)) return kind !== undefined;
  const fields: Fields = {};
  for (const [, key = "", quoted, plain] of line.matchAll(/\b(\w+)=(?:"([^"]*)"|([^,]*))/g))
    fields[key.toLowerCase()] = quoted ?? plain;
  const isSound = NUMBERS[kind as Kind].every((key) =>
    /^(\d{1,10}|0x[\da-f]{1,8})$/i.test(fields[key] ?? ""),
  );
  if (isSound) records[kind as Kind].set(fields.id, fields);
  return isSound;
}

/** Looks up a list of ids such as "3+7+12". */
export function listed(table: Map<string | undefined, Fields>, ids: string | undefined): Fields[] {
  return (ids?.split("+") ?? []).map((id) => table.get(id)).filter((found) => found !== undefined);
}

export function groupedBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}

/** A span's start and end count from the start of its segment. */
export const startOf = (span: Fields) => Number(span.start);
export const endOf = (span: Fields) => Number(span.start) + Number(span.size);

/** Returns a label's distance from the start of its segment. */
export function offsetOf(records: Records, { seg, val }: Fields): number {
  return Number(val) - Number(records.seg.get(seg)?.start);
}

/** Returns a name with its scopes, such as "Player::update@loop". */
export function fullName({ scope, sym }: Records, symbol: Fields): string {
  const parent = symbol.parent === undefined ? undefined : sym.get(symbol.parent);
  const parts = [`${parent?.name ?? ""}${symbol.name}`];
  let outer = scope.get((parent ?? symbol).scope);
  for (; outer?.name && parts.length < DEEPEST_SCOPE; outer = scope.get(outer.parent))
    parts.unshift(outer.name);
  return parts.join("::");
}

/** Returns the ids of the modules that cc65 compiled. */
export function compiledModules({ csym, scope, line, file }: Records): Set<string | undefined> {
  const declaring = [...csym.values()].map((symbol) => scope.get(symbol.scope)?.mod);
  // A header belongs to several modules, and a module with only data has no C line.
  const withLines = [...line.values()].filter(({ type }) => type === LineType.C);
  const withCFile = [...file.values()].filter(({ name = "" }) => /\.c$/i.test(name));
  const files = new Set([...withLines.map((each) => file.get(each.file)), ...withCFile]);
  return new Set([...declaring, ...[...files].flatMap((each) => each?.mod?.split("+") ?? [])]);
}

/** Returns a test for the files of cc65's own library, which later versions build with debug information. */
export function libraryFileTest({ mod }: Records): (file: Fields) => boolean {
  const runtime = [...mod.values()].find(({ name, lib }) => lib !== undefined && name === "zeropage.o")?.lib;
  return (file) =>
    runtime !== undefined && (file.mod ?? "").split("+").every((id) => mod.get(id)?.lib === runtime);
}
