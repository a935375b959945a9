import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { build } from "vite";
import { expect, test } from "vitest";
import { loadDecoder } from "../../worker/formats/instructions/decoders.ts";
import { LONGEST_INSTRUCTION } from "../../worker/formats/instructions/instruction.ts";
import { launchBrowser } from "../support/relay.ts";
import { ROOT } from "../support/roms.ts";
import { scratchFolder } from "../support/scratch.ts";
import { staticHost } from "../support/site.ts";

test.each(["6502", "65c02", "huc6280", "65816", "sm83", "z80", "68000", "arm"])(
  "any bytes decode as %s, and an instruction that is cut short is invalid",
  async (set) => {
    const decode = await loadDecoder(set);
    const anyBytes = fc.uint8Array({ minLength: LONGEST_INSTRUCTION, maxLength: LONGEST_INSTRUCTION });
    const anyMode = fc.record({ thumb: fc.boolean(), shortA: fc.boolean(), shortIndex: fc.boolean() });
    const decodes = fc.property(anyBytes, anyMode, (bytes, mode) => {
      const { length, text } = decode(bytes, 0x8000, mode);
      expect(text).toMatch(/^(?!.*undefined)[^A-Z]+$/);
      expect(length).toBeGreaterThan(0);
      // One byte, since half of Thumb's BL is an instruction.
      const cut = decode(bytes.subarray(0, Math.min(1, length - 1)), 0x8000, mode);
      expect(cut).toMatchObject({ flow: "invalid", length: 1 });
    });
    fc.assert(decodes, { numRuns: 300 });
  },
);

test("Capstone loads in a bundled Worker whose policy forbids eval", async () => {
  const root = scratchFolder();
  const files = {
    "index.html": '<script type="module" src="./page.js"></script>',
    "page.js": `new Worker(new URL("./worker.js", import.meta.url), { type: "module" })
      .onmessage = ({ data }) => { document.title = data; };`,
    "worker.js": `import { loadDecoder } from ${JSON.stringify(join(ROOT, "worker/formats/instructions/decoders.ts"))};
      const evaluates = () => { try { return Function("return true")(); } catch { return false; } };
      loadDecoder("arm")
        .then((decode) => decode(Uint8Array.of(0x70, 0x47), 0, { thumb: true }).text, String)
        .then((text) => postMessage(text + ", eval " + evaluates()));`,
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(root, name), text);
  await build({ root, base: "./", configFile: false, logLevel: "warn", worker: { format: "es" } });
  const { url } = await staticHost(join(root, "dist"));
  const page = await (await launchBrowser()).newPage();
  await page.route("**/*.js", async (route) => {
    const response = await route.fetch();
    const policy = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";
    await route.fulfill({ response, headers: { ...response.headers(), "content-security-policy": policy } });
  });
  await page.goto(url);
  await expect.poll(() => page.title(), { timeout: 30_000 }).toBe("bx lr, eval false");
});
