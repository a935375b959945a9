import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const made = [];

export function scratchFolder() {
  made.push(mkdtempSync(join(tmpdir(), "romtab-")));
  return made.at(-1);
}

export function removeScratch() {
  for (const folder of made.splice(0)) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}
