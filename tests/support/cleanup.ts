/** What tests have started and must end. `tidy.ts` says when that happens. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const running = new Set();

export const isAnyRunning = () => running.size > 0;

export function onStop(stop) {
  running.add(stop);
}

export async function stopAll() {
  for (const stop of [...running].reverse()) await stop();
  running.clear();
}

export function folderUntilStop() {
  const folder = mkdtempSync(join(tmpdir(), "romtab-"));
  onStop(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}
