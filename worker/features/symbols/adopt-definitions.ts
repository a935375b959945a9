/** Storage format 1 kept only the number of a name that was defined by a symbol. This finds the symbol again. */
import type { Batch } from "../../engine/storage/database.ts";
import { definitions, loadedSymbols } from "../../engine/storage/records.ts";
import type { Definition, Label, SymbolFile } from "../../formats/symbols/symbol-file.ts";

/** The label of its own name if any build had that there, or else the one that every build has there. */
function symbolOf({ name, address, romOffset }: Definition, builds: SymbolFile[][]): Label | undefined {
  const isThere = (label: Label) =>
    !label.isConstant && label.address === address && label.romOffset === romOffset;
  const labels = builds.map((files) => files.flatMap((file) => file.labels.filter(isThere)));
  const namesake = labels.flat().find((label) => label.name === name || label.name === `_${name}`);
  return (
    namesake ??
    labels[0]?.find((first) => labels.every((each) => each.some((label) => label.name === first.name)))
  );
}

/** Each such definition is looked at once, when its game is next given symbols. */
export async function adoptDefinitions(batch: Batch, game: string, sha1: string): Promise<void> {
  const numbered = (await definitions.values(game)).filter((definition) => definition.sha1 === undefined);
  if (numbered.length === 0) return;
  const builds = (await loadedSymbols.values(game))
    .map(({ files }) => files)
    .filter((files) => files.length > 0);
  for (const definition of numbered) {
    const label = symbolOf(definition, builds);
    // The revision that it was defined on is not known, so its number is not trusted on any.
    const adopted = label ? { follows: { name: label.name, offset: 0 }, sha1: "" } : { sha1 };
    definitions.put(batch, [game, definition.name], { ...definition, ...adopted });
  }
}
