/** Fails if an import breaks the rules of `layers.ts`. A test may import anything. */
import { readdirSync } from "node:fs";
import { importsOf } from "./imports.ts";
import { importFaults } from "./layers.ts";

const sources = ["worker", "web", "relay"]
  .flatMap((root) =>
    readdirSync(root, { recursive: true }).map((file) => `${root}/${file}`.replaceAll("\\", "/")),
  )
  .filter((file) => /(?<!\.test)\.tsx?$/.test(file));
const faults = importFaults(
  sources,
  sources.flatMap((file) => importsOf(file)),
);
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
