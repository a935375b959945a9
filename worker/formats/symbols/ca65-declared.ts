/** Adds to a ca65 debug file's names and lines what its C sources say, once their text has been read. */
import { plainType } from "../../base/expressions/type-names.ts";
import { type CompiledProgram, readDeclarations } from "../debug-info/cc65/declared.ts";
import { groupedBy } from "../debug-info/cc65/records.ts";
import { dataOfCType } from "./format.ts";
import type { Label, SymbolFile, SymbolLocation } from "./symbol-file.ts";

const MAX_NOTES = 2;

const keyOf = ({ address, romOffset }: SymbolLocation) => `${address} ${romOffset}`;

/** Returns notes on the C files whose declarations could not be trusted. */
export function addDeclarations(file: SymbolFile, program: CompiledProgram): string[] {
  const texts = new Map<string | undefined, string | undefined>(
    file.sources.map(({ name, text }) => [name, text]),
  );
  const { variables, externals, statics, dispatches, notes } = readDeclarations(program, ({ name }) =>
    texts.get(name),
  );
  const { types } = program.types;
  // With no type, a label still reads as a number of its size.
  const traitsOf = (id: number | undefined) =>
    id === undefined || plainType({ table: types, id }).kind === "opaque"
      ? undefined
      : dataOfCType(types, id);

  const places = file.labels.filter(({ isConstant }) => !isConstant);
  const byPlace = groupedBy(places, keyOf);
  const defined = new Set(program.modules.flatMap(({ data }) => [...data.keys()]));
  for (const { datum, type } of variables) {
    const label = byPlace.get(keyOf(datum))?.find(({ name }) => name.split("::").at(-1) === datum.name);
    if (label) Object.assign(label, traitsOf(type));
  }
  for (const label of places) {
    const name = label.name.slice(1);
    const isFromAssembly =
      label.name.startsWith("_") &&
      !defined.has(name) &&
      !label.module &&
      label.kind &&
      label.kind !== "code";
    if (isFromAssembly && label.size)
      Object.assign(label, traitsOf(externals.get(name)?.typeFor(label.size)));
  }

  const named = groupedBy(statics, ({ owner, name }) => `${owner}::${name}`);
  const added = [...named].flatMap(([name, sharing]) =>
    sharing.flatMap(({ datum, type }): Label | never[] => {
      const numbered = byPlace.get(keyOf(datum))?.find((label) => label.name.endsWith(`::${datum.name}`));
      const rivals = sharing.filter((other) =>
        byPlace.get(keyOf(other.datum))?.some(({ module }) => module === numbered?.module),
      );
      // Two blocks of one function can each have a static of this name.
      if (!numbered || rivals.length > 1) return [];
      return {
        ...numbered,
        ...traitsOf(type),
        name: sharing.length > 1 ? `${numbered.module}::${name}` : name,
      };
    }),
  );
  file.labels = [...added, ...file.labels];

  const lines = groupedBy(file.lines, keyOf);
  for (const { span, line } of dispatches)
    for (const row of lines.get(keyOf(span)) ?? [])
      if (row.line === span.line) Object.assign(row, { line, isMidStatement: true });
  return notes.slice(0, MAX_NOTES);
}
