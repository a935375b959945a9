import { expect, test } from "vitest";
import { importsOf } from "../.ci/imports.ts";
import { importFaults } from "../.ci/layers.ts";

/** Takes chains such as "a.ts > b.ts > c.ts". */
function faultsOf(...chains) {
  const paths = chains.map((chain) => chain.split(" > "));
  const imports = paths.flatMap((files) => files.slice(1).map((to, at) => ({ from: files[at], to })));
  return importFaults([...new Set(paths.flat())], imports).join("\n");
}

test("every form of import is seen, and no package or mere string", () => {
  const source = `import type { A } from "./a.ts"; import "./b.ts"; export * from "../c.ts"; export { d } from "./d.ts";
    type E = typeof import("./e.ts"); await import("./f.ts?worker"); import z from "zod"; const text = 'import "./g.ts"';`;
  expect(importsOf("x/y.ts", source).map(({ to }) => to)).toEqual([
    "x/a.ts",
    "x/b.ts",
    "c.ts",
    "x/d.ts",
    "x/e.ts",
    "x/f.ts",
  ]);
});

test("imports may go down a stack", () => {
  expect(
    faultsOf("web/app/a.ts > worker/tools/b.ts > worker/base/c.ts", "relay/cli/d.ts > worker/base/c.ts"),
  ).toBe("");
});

test.each([
  [/not below/, "worker/base/a.ts > worker/engine/b.ts"],
  [/not below/, "relay/cli/a.ts > worker/engine/b.ts"],
  [/not below/, "relay/server/a.ts > relay/local/b.ts"],
  [/not below/, "relay/cli/a.ts > web/build/b.ts"],
  [/not below/, "web/main.tsx > web/build/b.ts"],
  [/not below/, "web/app/a.ts > relay/rooms/b.ts"],
  [/not below/, "web/ui/a.ts > worker/engine/b.ts"],
  [/not below/, "worker/service.ts > web/ui/b.ts"],
  [/in no layer/, "worker/new/a.ts > worker/base/b.ts"],
  [/cycle/, "worker/base/a.ts > worker/base/b.ts > worker/base/c.ts > worker/base/a.ts"],
  [/cycle/, "worker/base/x/a.ts > worker/base/y/z/b.ts", "worker/base/y/c.ts > worker/base/x/d.ts"],
  [/cycle/, "worker/base/a.ts > worker/base/x/b.ts > worker/base/c.ts"],
])("finds %s in %s", (fault, ...chains) => {
  expect(faultsOf(...chains)).toMatch(fault);
});
