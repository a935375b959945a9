/** Gives a program's variables the types that its C source declares, where those agree with the build. */
import { quote } from "../../../base/errors.ts";
import type { TypeId, TypeRef } from "../../../base/expressions/c-types.ts";
import { plainType, sizeOf } from "../../../base/expressions/type-names.ts";
import { type DeclaredFunction, declareFunction, type SourceContext } from "./declared-function.ts";
import {
  firstMisfit,
  fitsSize,
  isSameType,
  type ModuleSource,
  outlinesOf,
  preprocessModule,
  type TextOf,
  VERSIONS,
} from "./module-source.ts";
import type { CompiledModule, Datum } from "./modules.ts";
import type { Outline, SourceBlock, SourceVariable } from "./outline.ts";
import type { ProgramTypes } from "./program-types.ts";

export interface CompiledProgram {
  modules: CompiledModule[];
  types: ProgramTypes;
}

export interface Declared {
  variables: { datum: Datum; type: TypeId }[];
  /** What C declares and assembly may define. `typeFor` returns undefined if the declaration does not fit a size. */
  externals: Map<string, { typeFor(size: number): TypeId | undefined }>;
  statics: (DeclaredFunction["statics"][number] & { owner: string })[];
  dispatches: DeclaredFunction["dispatches"];
  notes: string[];
}

/** Lists a file's variables in an order that does not depend on how their types were read. */
function variablesOf({ variables, functions }: Outline): (SourceVariable | undefined)[] {
  const inBlock = (block: SourceBlock): (SourceVariable | undefined)[] => [
    ...block.variables,
    ...block.blocks.flatMap(inBlock),
  ];
  return [
    ...variables,
    ...[...functions.values()].flatMap(({ parameters, body }) => [...parameters, ...inBlock(body)]),
  ];
}

function contextOf(
  [first, ...others]: [Outline, ...Outline[]],
  { fileOf }: ModuleSource,
  types: ProgramTypes,
): SourceContext {
  const indexes = new Map(variablesOf(first).map((variable, index) => [variable, index]));
  const readings = others.map((outline) => ({ table: outline.table, variables: variablesOf(outline) }));
  const declaredType = (variable: SourceVariable): TypeRef | undefined => {
    const ref = first.table.ref(variable.type);
    const isAgreed = readings.every(({ table, variables }) => {
      const other = variables[indexes.get(variable) ?? -1];
      return other?.name === variable.name && isSameType(ref, table.ref(other.type));
    });
    return isAgreed ? ref : undefined;
  };
  return {
    fileOf,
    declaredType,
    storedType(variable, size) {
      const ref = declaredType(variable);
      const plain = ref && plainType(ref);
      if (!ref || !plain) return types.opaque(size);
      if (plain.kind === "opaque") return types.add({ ...plain, size });
      if (plain.kind !== "array" || plain.count !== undefined || size === undefined) return types.copy(ref);
      const element = { ...ref, id: plain.of };
      const count = size / (sizeOf(element) ?? Number.NaN);
      return Number.isInteger(count)
        ? types.add({ kind: "array", of: types.copy(element), count })
        : types.opaque(size);
    },
  };
}

/** Keeps the file's own types and enums, so that casts and constants can name them. */
function copyNamedTypes(
  [first, ...others]: [Outline, ...Outline[]],
  types: ProgramTypes,
  copied: Set<string>,
): void {
  for (const name of first.table.names("type")) {
    const [id, ...rest] = [first, ...others].map(({ table }) => table.typeNamed(name));
    const ref = first.table.ref(id ?? -1);
    const isAgreed = others.every(({ table }, at) => isSameType(ref, table.ref(rest[at] ?? -1)));
    if (!isAgreed || copied.has(name) || plainType(ref).kind === "opaque") continue;
    copied.add(name);
    types.copy(ref);
  }
  for (const [id, type] of first.table.types.entries()) {
    const constant =
      type.kind === "enum" && type.name === undefined ? `constant ${type.values[0]?.name}` : undefined;
    if (constant === undefined || copied.has(constant)) continue;
    copied.add(constant);
    types.copy(first.table.ref(id));
  }
}

/** It changes the program's routines, and adds to its types. */
export function readDeclarations({ modules, types }: CompiledProgram, textOf: TextOf): Declared {
  const seen = new Set(modules.flatMap(({ version }) => version ?? []));
  const dialects = seen.size === 1 ? [...seen].map((version) => VERSIONS[version]) : Object.values(VERSIONS);
  const read = modules.flatMap((module) => {
    const source = preprocessModule(module, textOf);
    if (!source) return [];
    const versions = dialects.map((dialect) => outlinesOf(source, dialect));
    return {
      module,
      source,
      versions,
      misfits: versions.map(([outline]) => firstMisfit(module, outline as Outline)),
    };
  });
  const counts = dialects.map(
    (_, version) => read.filter(({ misfits }) => misfits[version] !== undefined).length,
  );
  const likely = [...counts.keys()].filter((version) => counts[version] === Math.min(...counts));

  const declared: Declared = { variables: [], externals: new Map(), statics: [], dispatches: [], notes: [] };
  const copied = new Set<string>();
  for (const { module, source, versions, misfits } of read) {
    const [first, ...others] = likely.flatMap(
      (version) => (misfits[version] === undefined && versions[version]) || [],
    );
    if (!first) {
      const [file, name] = [
        source.fileOf({ text: "", line: 0, isSpaced: false })?.name,
        misfits[likely[0] ?? 0],
      ];
      declared.notes.push(
        `The variables of ${quote(file ?? "")} have no types, because ${quote(name ?? "")} has another size in the build than its declaration gives it.`,
      );
      continue;
    }
    const context = contextOf([first, ...others], source, types);
    copyNamedTypes([first, ...others], types, copied);
    // A definition comes after any `extern` declaration, and so has the last word.
    for (const [name, variable] of new Map(first.variables.map((each) => [each.name, each]))) {
      const [datum, ref] = [module.data.get(name), context.declaredType(variable)];
      if (datum) declared.variables.push({ datum, type: context.storedType(variable, datum.size) });
      else if (ref && variable.storage === "extern" && !declared.externals.has(name))
        declared.externals.set(name, {
          typeFor: (size) => (fitsSize(ref, size) ? context.storedType(variable, size) : undefined),
        });
    }
    for (const compiled of module.functions) {
      const owner = compiled.routine.name;
      const defined = first.functions.get(owner);
      if (!defined) continue;
      const { statics, dispatches } = declareFunction(compiled, defined, context);
      declared.statics.push(...statics.map((each) => ({ ...each, owner })));
      declared.dispatches.push(...dispatches);
    }
  }
  return declared;
}
