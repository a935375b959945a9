/** Reads which file imports which. Type imports and `import()` count like any other. */
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path/posix";
import { parseSync, Visitor } from "vite";

export interface Import {
  from: string;
  to: string;
}

/** Paths are relative to the checkout. Packages are left out. */
export function importsOf(file: string, source = readFileSync(file, "utf8")): Import[] {
  const paths: string[] = [];
  const collect = ({ source }: { source: object | null }): void => {
    if (source && "value" in source) paths.push(String(source.value));
  };
  new Visitor({
    ImportDeclaration: collect,
    ImportExpression: collect,
    ExportAllDeclaration: collect,
    ExportNamedDeclaration: collect,
    TSImportType: collect,
  }).visit(parseSync(file, source).program);
  return paths
    .filter((path) => path.startsWith("."))
    .map((path) => ({ from: file, to: join(dirname(file), path.replace(/\?.*/, "")) }));
}
