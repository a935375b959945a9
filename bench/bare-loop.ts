import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "vite";
import { unpackStockCore } from "../web/build/core-tools/core-package.ts";

const entry = fileURLToPath(new URL("bare-worker.ts", import.meta.url));
const [{ output }] = await build({
  configFile: false,
  logLevel: "error",
  publicDir: false,
  // One file, though platforms load parts of themselves on demand.
  build: {
    write: false,
    lib: { entry, formats: ["es"] },
    rolldownOptions: { output: { codeSplitting: false } },
  },
});

/** Boots a bare core in a Worker of a page of its own, and returns a function that runs frames on it. */
export async function bareLoop(context, site, { id, core }, rom, { stock }) {
  const page = await context.newPage();
  const wasm = stock
    ? (await unpackStockCore(core.name)).wasm
    : readFileSync(new URL(`../public/cores/${core.name}.wasm`, import.meta.url));
  const files = {
    page: ["", "text/html"],
    script: [output[0].code, "text/javascript"],
    rom: [rom],
    wasm: [wasm, "application/wasm"],
  };
  await page.route(/\/bare\/\w+$/, (route) => {
    const [body, contentType] = files[route.request().url().split("/").at(-1)];
    return route.fulfill({ body: Buffer.from(body), contentType });
  });
  await page.goto(`${site}/bare/page`);
  const send = (message) =>
    page.evaluate(
      `new Promise((done, fail) => {
        window.worker ??= new Worker("script", { type: "module" });
        worker.onmessage = () => done();
        worker.onerror = ({ message = "The bare Worker did not load." }) => fail(new Error(message));
        worker.postMessage(${JSON.stringify(message)});
      })`,
    );
  await send({ id, site, rom: "rom", wasm: "wasm", frames: 0 });
  return Object.assign((frames) => send({ frames }), { close: () => page.close() });
}
