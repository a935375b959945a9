/** Writes the catalog that the relay serves, so that it holds no emulator code. */
import { mkdir, writeFile } from "node:fs/promises";
import { describeTool } from "../../worker/base/calls/describe.ts";
import type { Catalog } from "../../worker/base/protocol/catalog.ts";
import { guide } from "../../worker/tools/guide.ts";
import { tools } from "../../worker/tools/index.ts";

const DIST = new URL("../../dist/", import.meta.url);
const catalog: Catalog = { guide, tools: tools.map(describeTool) };

await mkdir(DIST, { recursive: true });
await writeFile(new URL("catalog.json", DIST), JSON.stringify(catalog));
