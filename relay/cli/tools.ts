import { readCatalog } from "../local/catalog.ts";
import { narrowCatalog } from "../server/mcp/categories.ts";
import type { Options } from "./options.ts";

export async function run({ dist, flags }: Options): Promise<void> {
  const { tools } = narrowCatalog(await readCatalog(dist, true), flags.category ?? flags.tools);
  const width = Math.max(...tools.map(({ name }) => name.length)) + 2;
  for (const { name, description, category = "console" } of tools) {
    const summary = description.split(/(?<=\.)\s/)[0];
    console.log(flags.names ? name : `${name.padEnd(width)}${category.padEnd(10)}${summary}`);
  }
}
