/** The rules for imports, which docs/architecture.md explains. */
import { dirname } from "node:path/posix";
import type { Import } from "./imports.ts";

/** Each stack from the top. A file imports from its own layer and from those after it, and from nothing else. */
const STACKS = [
  [
    "worker/tools/",
    "worker/workspace/",
    "worker/features/",
    "worker/engine/",
    "worker/platforms/",
    "worker/cores/",
    "worker/formats/",
    "worker/base/",
  ],
];

function layerFaults(imports: Import[]): string[] {
  return imports.flatMap(({ from, to }) => {
    const stack = STACKS.find((layers) => layers.some((layer) => from.startsWith(layer)));
    const allowed = stack?.slice(stack.findIndex((layer) => from.startsWith(layer)));
    return !allowed || allowed.some((layer) => to.startsWith(layer))
      ? []
      : [`${from} imports ${to}, which is not below it.`];
  });
}

/** The two children of the deepest folder that holds both ends. */
function siblings({ from, to }: Import): [string, string] {
  const [a, b] = [from.split("/"), to.split("/")];
  const depth = a.findIndex((part, index) => part !== b[index]) + 1;
  return [a.slice(0, depth).join("/"), b.slice(0, depth).join("/")];
}

/** Finds the cycles among what `endsOf` takes each import to join, and shows one import for each step. */
function cycleFaults(imports: Import[], endsOf: (edge: Import) => [string, string]): string[] {
  const graph = new Map<string, Map<string, Import>>();
  for (const edge of imports) {
    const [from, to] = endsOf(edge);
    if (from !== to) graph.set(from, (graph.get(from) ?? new Map()).set(to, edge));
  }
  const faults: string[] = [];
  const finished = new Set<string>();
  const visit = (node: string, path: { node: string; edge: Import }[]): void => {
    const start = path.findIndex((step) => step.node === node);
    if (start >= 0) {
      const steps = path.slice(start).map(({ edge }) => `\n  ${edge.from} imports ${edge.to}`);
      faults.push(`${node} is in a cycle:${steps.join("")}`);
    } else if (!finished.has(node)) {
      for (const [next, edge] of graph.get(node) ?? []) visit(next, [...path, { node, edge }]);
      finished.add(node);
    }
  };
  for (const node of graph.keys()) visit(node, []);
  return faults;
}

/** No two files import each other, however indirectly. Nor do two folders, with or without their subfolders. */
export function importFaults(imports: Import[]): string[] {
  return [
    ...layerFaults(imports),
    ...cycleFaults(imports, siblings),
    ...cycleFaults(imports, ({ from, to }) => [dirname(from), dirname(to)]),
  ];
}
