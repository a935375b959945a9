/** All that the empty page fetches before it can be used. */
import { gzipSync } from "node:zlib";
import { button } from "../../tests/support/page.ts";
import { launchBrowser, startRelay } from "../../tests/support/relay.ts";
import { report } from "../measure.ts";

export async function run() {
  const relay = await startRelay();
  const page = await (await launchBrowser()).newPage({ serviceWorkers: "block" });
  const bodies = [];
  page.on("response", (response) => bodies.push(response.body()));
  await page.goto(relay.url, { waitUntil: "networkidle" });
  await button(page, /Play the demo/).waitFor();
  const bytes = (await Promise.all(bodies)).reduce((sum, body) => sum + gzipSync(body).length, 0);
  report("the shell, gzipped", Math.round(bytes / 1000), {
    most: 150,
    unit: " KB",
    detail: `${bodies.length} files`,
  });
}
