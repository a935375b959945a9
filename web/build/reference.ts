/** Writes the pages of `docs/reference/` that come from declarations. A test fails while one is stale. */
import { writeFile } from "node:fs/promises";
import { referencePages } from "./reference-pages.ts";

for (const [name, text] of Object.entries(referencePages()))
  await writeFile(new URL(`../../docs/reference/${name}`, import.meta.url), text);
