/** Writes a person's or an agent's names for other debuggers. */
import { CallError, quote } from "../../base/errors.ts";
import { sizeOf } from "../../base/expressions/type-names.ts";
import { formatAddress } from "../../base/hex.ts";
import { VALUE_TYPES } from "../../base/memory/reader.ts";
import type { PlatformCartridge } from "../../engine/symbols/cartridge.ts";
import type { KnownTypes } from "../../engine/symbols/known-types.ts";
import type { SymbolTable } from "../../engine/symbols/symbol-table.ts";
import type { KnownSymbol } from "../../engine/symbols/variables.ts";
import { declaratorOf } from "../../formats/c-declarations/parse-declarations.ts";
import { nameListLine, nameListPath } from "../../formats/symbols/fceux.ts";
import type { MirrorLookup } from "../../formats/symbols/location-index.ts";
import { mesenLine } from "../../formats/symbols/mesen.ts";
import { symLine } from "../../formats/symbols/sym.ts";
import type { CommentedLabel, Definition, SymbolLocation } from "../../formats/symbols/symbol-file.ts";
import { viceLine } from "../../formats/symbols/vice.ts";

type Writer = (
  label: CommentedLabel,
  cartridge: PlatformCartridge,
  mirrors: MirrorLookup,
) => string | undefined;

const WRITERS = new Map<string, Writer>([
  ["sym", symLine],
  ["mlb", mesenLine],
  ["nl", (label, { platform }) => (platform.otherEmulators?.fceux ? nameListLine(label) : undefined)],
  ["lbl", viceLine],
]);

const WITH_COMMENTS = ["mlb", "nl"];

/** Gives each of the user's comments to the name at its place, or else a line of its own. */
function withComments(table: SymbolTable): (KnownSymbol & CommentedLabel)[] {
  const left = new Set(table.comments.filter(({ stored }) => stored));
  const taken = (place: SymbolLocation) =>
    table
      .commentsAt(place)
      .filter((comment) => left.delete(comment))
      .map(({ text }) => text)
      .join("\n");
  const lines = table.own.map((symbol) => ({ ...symbol, comment: taken(symbol) }));
  for (const { address, romOffset } of left)
    lines.push({ name: "", address, romOffset, comment: taken({ address, romOffset }) });
  return lines;
}

/** The text of each file, by its path. */
export function exportSymbols(
  table: SymbolTable,
  path: string,
  cartridge: PlatformCartridge,
): Map<string, string> {
  const ending = path.split(".").at(-1)?.toLowerCase() ?? "";
  const write = WRITERS.get(ending);
  if (!write)
    throw new CallError(
      `${quote(path)} does not tell a format. End it with .sym (RGBDS, WLA, no$), .mlb (Mesen), .nl (FCEUX), .lbl (VICE) or .h (C types).`,
    );
  const own = WITH_COMMENTS.includes(ending) ? withComments(table) : table.own;
  if (own.length === 0)
    throw new CallError('This game has no names of your own to export. Add some with op "define".');
  const texts = new Map<string, string>();
  for (const symbol of own.toSorted((a, b) => a.address - b.address)) {
    const { type, typed, romOffset } = symbol;
    const size = typed ? sizeOf(typed) : VALUE_TYPES[type ?? ""]?.size;
    const line = write({ ...symbol, size }, cartridge, table.mirrors);
    if (line === undefined)
      throw new CallError(`No ${cartridge.platform.name} debugger reads .${ending} files. Use .sym.`);
    const bank = romOffset === undefined ? undefined : cartridge.bankOf(symbol);
    const target =
      ending === "nl" ? nameListPath(path.replace(/(\.(ram|[\da-f]{1,2}))?\.nl$/i, ""), bank) : path;
    texts.set(target, `${texts.get(target) ?? ""}${line}\n`);
  }
  return texts;
}

/** Writes the declarations, and the names that have a C type, as a header that op `declare` reads back. */
export function exportHeader(types: KnownTypes, own: KnownSymbol[], given: Definition[]): string {
  const variables = given.flatMap(({ name, declaredAs, follows }) => {
    const symbol = own.find((each) => each.name === name);
    if (!symbol || declaredAs === undefined || !/^\w+$/.test(name)) return [];
    const isLinked = follows?.offset === 0 && !follows.part && [name, `_${name}`].includes(follows.name);
    const place = isLinked ? "extern" : `__at(${formatAddress(symbol.address)})`;
    return `${place} ${declaratorOf(declaredAs, name, types.innerTable())};`;
  });
  const lines = [...types.inOrder().map(({ source }) => source), ...variables];
  if (lines.length > 0) return `${lines.join("\n")}\n`;
  throw new CallError('This game has no C types of your own to export. Add some with op "declare".');
}
