/** The names that a regression file uses, on the build that it is played on. */
import { quote, unlessRefused } from "../../base/errors.ts";
import { resolveAddress, splitAddress } from "../../base/expressions/address.ts";
import { formatAddress } from "../../base/hex.ts";
import { KnownTypes } from "../../engine/symbols/known-types.ts";
import { SymbolTable } from "../../engine/symbols/symbol-table.ts";
import { checkDefinition, typeFields } from "../../engine/symbols/variables.ts";
import type { Declaration } from "../../formats/c-declarations/declaration.ts";
import { dialectOf } from "../../formats/c-declarations/dialects.ts";
import { parseDeclarations } from "../../formats/c-declarations/parse-declarations.ts";
import type { SymbolFile } from "../../formats/symbols/symbol-file.ts";
import type { Platform } from "../../platforms/contract/platform.ts";
import { platformById } from "../../platforms/index.ts";
import type { Scenario } from "./format.ts";
import { within } from "./parse.ts";
import type { Build, Playback } from "./playback.ts";

function lastKnownFiles({ lastKnown }: Scenario, sha1: string): SymbolFile[] {
  if (lastKnown?.sha1 !== sha1) return [];
  const labels = Object.entries(lastKnown.symbols).map(([name, { is, ...rest }]) => ({
    name,
    ...rest,
    ...(is === "constant" ? { isConstant: true } : { kind: is }),
  }));
  return [{ name: "lastKnown", format: "romtab", labels, types: lastKnown.types, lines: [], sources: [] }];
}

function declarationsIn({ declarations }: Scenario, files: SymbolFile[], platform: Platform): Declaration[] {
  if (declarations.length === 0) return [];
  const table = new KnownTypes(files, [], dialectOf(platform.cpus[0])).innerTable();
  return parseDeclarations(declarations.join("\n"), table).declarations;
}

export async function symbolsOf(scenario: Scenario, { run, symbolFiles }: Build): Promise<SymbolTable> {
  const [platform, files] = [
    platformById(run.platform),
    [...symbolFiles, ...lastKnownFiles(scenario, run.sha1)],
  ];
  const declarations = within("Declarations", () => declarationsIn(scenario, files, platform));
  const linked = await SymbolTable.on(platform, run.sha1, [], files, declarations);
  const define = ([name, { address, type, ...rest }]: [string, Scenario["variables"][string]]) =>
    within(`Variable ${quote(name)}`, () => {
      const base = splitAddress(String(address));
      const root = linked.rootOf(base.name);
      const follows = root && { name: root.symbol.name, part: root.part || undefined, offset: base.offset };
      const definition = {
        name,
        address: resolveAddress(address, linked),
        follows,
        ...typeFields(type),
        ...rest,
      };
      return checkDefinition(definition, linked.types);
    });
  return SymbolTable.on(
    platform,
    run.sha1,
    Object.entries(scenario.variables).map(define),
    files,
    declarations,
  );
}

/** Says why a variable that the file gives as a number may be elsewhere in this build, if there is a reason. */
export function doubtAbout({ symbols, format }: Playback, text: string): string | undefined {
  const name = unlessRefused(() => symbols.rootOf(text))?.symbol.name ?? text;
  const symbol = symbols.given.find((given) => given.name === name && !given.follows);
  if (!symbol) return undefined;
  const given = `${quote(name)} is given as ${formatAddress(symbol.address)}`;
  const moved = symbols.namesakeOf(symbol);
  if (moved)
    return `${given}, but ${quote(moved.name)} is at ${formatAddress(moved.address)}. Give that name as its "address".`;
  if (symbols.linked(name)) return undefined;
  const there = symbols.labelAt(symbol.address);
  if (there && (there.distance === 0 || there.item.kind))
    return `${given}, which is now in ${quote(there.item.name)}. Give the name of its symbol as its "address".`;
  // Format 1's capture wrote a number even for a variable that was defined by a symbol.
  if (format === 1 && symbols.files.length > 0)
    return `${given}, and may have moved. Give the name of its symbol as its "address" or, if it has none, "format": 2.`;
  return undefined;
}
