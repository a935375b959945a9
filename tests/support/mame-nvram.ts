/** Runs before each test file. Every test gets an NVRAM history of its own, in place of the user's. */
import { rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeEach } from "vitest";

const histories = join(tmpdir(), `romtab-nvram-${process.pid}`);
let count = 0;

function startHistory() {
  process.env.ROMTAB_NVRAM_DIR = join(histories, `${count++}`);
}

startHistory();
beforeEach(startHistory);
afterAll(() => rmSync(histories, { recursive: true, force: true, maxRetries: 5 }));
