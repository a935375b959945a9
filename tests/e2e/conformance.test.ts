/** The MCP project's own checks, as far as they hold for any server. The rest call tools of their own. */
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, expect, test } from "vitest";
import { startRelay } from "../support/relay.ts";
import { ROOT } from "../support/roms.ts";
import { scratchFolder } from "../support/scratch.ts";

const COMMAND = join(ROOT, "node_modules/@modelcontextprotocol/conformance/dist/index.js");
let relay;

beforeAll(async () => {
  relay = await startRelay(["--mame", "--build"]);
});

test.each([
  "server-initialize",
  "ping",
  "tools-list",
  "server-sse-multiple-streams",
  "dns-rebinding-protection",
])("%s", async (scenario) => {
  const args = [COMMAND, "server", "--url", `${relay.url}/mcp`, "--scenario", scenario];
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: scratchFolder() });
  expect(stdout).toMatch(/Passed: ([1-9]\d*)\/\1, 0 failed/);
});
