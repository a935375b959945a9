import { expect, test } from "vitest";
import { coreUrl } from "./fetch-core.ts";

test("upgrading one core changes its URL and no other's", () => {
  const [before, after] = ["a1", "b2"].map((build) => `https://romtab.test/cores/?fceumm=${build}&mgba=c3`);
  expect(coreUrl(before, "fceumm", "wasm")).toBe("https://romtab.test/cores/fceumm.wasm?v=a1");
  expect(coreUrl(after, "fceumm", "wasm")).toBe("https://romtab.test/cores/fceumm.wasm?v=b2");
  expect(coreUrl(after, "mgba", "wasm")).toBe(coreUrl(before, "mgba", "wasm"));
});
