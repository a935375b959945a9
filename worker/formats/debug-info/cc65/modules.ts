/** Gathers what the debug file says of each C file, for comparing with its source. */
import type { Link } from "./link.ts";
import {
  compiledModules,
  endOf,
  type Fields,
  groupedBy,
  libraryFileTest,
  listed,
  offsetOf,
} from "./records.ts";
import type { Placed } from "./routine.ts";
import type { ReadRoutine } from "./routines.ts";

/** A label of data, which reaches up to the next one. */
export interface Datum extends Placed {
  name: string;
  size: number;
}

export interface CompiledFunction extends ReadRoutine {
  /** Its static variables and the images of its initialisers, in the order of the source. */
  data: Datum[];
}

/** cc65's last release is 2.19, and many people use a later build from its repository. */
export type Version = "released" | "later";

export interface CompiledModule {
  /** The debug file does not name the compiler, but the labels that it makes up for data may tell. */
  version: Version | undefined;
  /** The C file and the headers that it includes, other than cc65's own. */
  files: Fields[];
  functions: CompiledFunction[];
  /** The variables that it defines, by their names in C. */
  data: Map<string, Datum>;
}

/** The compiler numbers these labels as it meets their declarations. Versions after 2.19 start them with M. */
const FUNCTION_DATA = /^[LM][\dA-F]{4,}$/;
/** All compiled code includes this file, whose folder is beside that of cc65's own headers. */
const ASSEMBLER_INCLUDE = /asminc[\\/]longbranch\.mac$/;

function dataOf(link: Link, labels: Fields[], spans: Fields[]): Map<Fields, Datum> {
  const { records } = link;
  const data = new Map<Fields, Datum>();
  for (const [segment, inSegment] of groupedBy(labels, ({ seg }) => seg)) {
    const ends = spans.filter(({ seg }) => seg === segment).map(endOf);
    const starts = [...new Set([...inSegment.map((label) => offsetOf(records, label)), ...ends])].sort(
      (a, b) => a - b,
    );
    const nextStarts = new Map(starts.map((start, at) => [start, starts[at + 1]]));
    for (const label of inSegment) {
      const offset = offsetOf(records, label);
      const [place, end] = [link.place(segment, offset), nextStarts.get(offset)];
      if (place && end !== undefined)
        data.set(label, { name: label.name ?? "", ...place, size: end - offset });
    }
  }
  return data;
}

export function readModules(link: Link, routines: ReadRoutine[]): CompiledModule[] {
  const { records } = link;
  const isInLibrary = libraryFileTest(records);
  const allFiles = [...records.file.values()].filter((file) => !isInLibrary(file));
  const home = allFiles
    .find(({ name = "" }) => ASSEMBLER_INCLUDE.test(name))
    ?.name?.replace(ASSEMBLER_INCLUDE, "include");
  const cFiles = allFiles.filter(
    ({ name = "" }) => /\.[ch]$/i.test(name) && !(home && name.startsWith(home) && home !== "include"),
  );
  const functions = routines.filter(({ routine }) => routine.frame);
  const byModule = groupedBy(functions, ({ scope }) => scope.mod);
  const labels = groupedBy(
    [...records.sym.values()].filter(({ type, seg }) => type === "lab" && seg !== undefined),
    ({ scope }) => records.scope.get(scope)?.mod,
  );
  const outermost = groupedBy(
    [...records.scope.values()].filter(({ parent }) => parent === undefined),
    ({ mod }) => mod,
  );
  return [...compiledModules(records)].map((mod) => {
    const [scope] = outermost.get(mod) ?? [];
    const byScope = groupedBy(
      dataOf(link, labels.get(mod) ?? [], listed(records.span, scope?.span)),
      ([label]) => label.scope,
    );
    const isData = ({ routine, symbol }: ReadRoutine, label: Fields) => {
      const offset = offsetOf(records, label) - offsetOf(records, symbol);
      return (
        FUNCTION_DATA.test(label.name ?? "") &&
        (label.seg !== symbol.seg || offset < 0 || offset > routine.size)
      );
    };
    const numberOf = ({ name }: Datum) => Number.parseInt(name.slice(1), 16);
    const madeUp = [...byScope].flatMap(([id, data]) => {
      const owner = byModule.get(mod)?.find((read) => read.scope.id === id);
      return data.flatMap(([label]) =>
        id === scope?.id || (owner && isData(owner, label)) ? (label.name ?? "") : [],
      );
    });
    const letter = madeUp.find((name) => /^[LMS][\dA-F]{4,}$/.test(name))?.[0];
    return {
      version: letter === undefined ? undefined : letter === "L" ? "released" : "later",
      files: cFiles.filter((file) => file.mod?.split("+").includes(mod ?? "")),
      functions: (byModule.get(mod) ?? []).map((read) => ({
        ...read,
        data: (byScope.get(read.scope.id) ?? [])
          .flatMap(([label, datum]) => (isData(read, label) ? datum : []))
          .sort((a, b) => numberOf(a) - numberOf(b)),
      })),
      data: new Map(
        (byScope.get(scope?.id) ?? []).flatMap(([, datum]) =>
          datum.name.startsWith("_") ? [[datum.name.slice(1), datum]] : [],
        ),
      ),
    };
  });
}
