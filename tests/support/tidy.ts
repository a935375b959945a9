/** Runs before each test file. A hook in a shared module would serve only the first file that loads it. */
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeEach } from "vitest";
import { isAnyRunning, stopAll } from "./cleanup.ts";
import { removeScratch } from "./scratch.ts";

// The ledger of written files stays out of the home folder.
process.env.XDG_DATA_HOME = join(tmpdir(), `romtab-test-data-${process.getuid?.()}`);

// What a test starts ends with it. In a file that starts something in `beforeAll`, everything lasts to the file's end.
beforeEach(() => (isAnyRunning() ? undefined : stopAll));

afterAll(async () => {
  await stopAll();
  removeScratch();
});
