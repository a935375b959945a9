/** `npm run bench -- [suite…]`. Each figure is a ratio of two things measured side by side in this run. */
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { stopAll } from "../tests/support/cleanup.ts";
import { unknownName } from "../worker/base/errors.ts";

const suites = readdirSync(new URL("suites", import.meta.url)).map((file) => file.replace(".ts", ""));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : suites;
for (const name of chosen) if (!suites.includes(name)) throw unknownName("suite", name, suites);

console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}`);
for (const name of chosen) {
  console.log(`\n## ${name}`);
  const { run } = await import(`./suites/${name}.ts`);
  await run().finally(stopAll);
}
// A workspace that a suite ran in this process leaves channels open, which would keep it alive.
process.exit();
