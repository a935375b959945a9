/** The rules for imports, which docs/architecture.md explains. */
import { dirname } from "node:path/posix";
import type { Import } from "./imports.ts";

/** Each stack lists its layers from the top. A file may import from its own layer and from those after it. */
const WORKER = [
  "worker/main.ts",
  "worker/service.ts",
  "worker/tools/",
  "worker/workspace/",
  "worker/features/",
  "worker/engine/",
  "worker/platforms/",
  "worker/cores/",
  "worker/formats/",
  "worker/base/",
];
const RELAY = [
  "relay/vite.config.ts",
  "relay/romtab.ts",
  "relay/cli/",
  "relay/local/",
  "relay/server/",
  "relay/rooms/",
];
const PAGE = [
  "web/main.tsx",
  "web/app/",
  "web/screens/",
  "web/panels/",
  "web/actions/",
  "web/tab/",
  "web/link/",
  "web/workspace/",
];

/** `below` is what a stack may import besides its own layers. */
const STACKS = [
  { layers: WORKER, below: [] },
  { layers: RELAY, below: ["worker/formats/", "worker/base/", "package.json"] },
  { layers: PAGE, below: ["web/ui/", ...WORKER] },
  { layers: ["web/ui/"], below: ["worker/base/errors.ts"] },
  // These scripts run under Node while building, and no part of the product imports them.
  { layers: ["web/build/"], below: [...PAGE, ...RELAY, ...WORKER] },
];

const ADVICE =
  "Move what it needs down, or have the caller pass it in. docs/architecture.md lists the layers.";

/** The layers that a file may import from, or undefined if it is in no layer. */
function allowedFor(file: string): string[] | undefined {
  for (const { layers, below } of STACKS) {
    const own = layers.findIndex((layer) => file.startsWith(layer));
    if (own >= 0) return [...layers.slice(own), ...below];
  }
  return undefined;
}

function layerFaults(files: string[], imports: Import[]): string[] {
  return [
    ...files.filter((file) => !allowedFor(file)).map((file) => `${file} is in no layer of .ci/layers.ts.`),
    ...imports
      .filter(({ from, to }) => allowedFor(from)?.every((layer) => !to.startsWith(layer)))
      .map(({ from, to }) => `${from} imports ${to}, which is not below it. ${ADVICE}`),
  ];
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
export function importFaults(files: string[], imports: Import[]): string[] {
  const misplaced = layerFaults(files, imports);
  // One upward import closes many cycles, which would only hide it.
  if (misplaced.length > 0) return misplaced;
  return [
    ...cycleFaults(imports, siblings),
    ...cycleFaults(imports, ({ from, to }) => [dirname(from), dirname(to)]),
  ];
}
