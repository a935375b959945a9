import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { referencePages } from "../web/build/reference-pages.ts";
import { parseCall } from "../worker/base/calls/declare.ts";
import { tools } from "../worker/tools/index.ts";
import { ROOT } from "./support/roms.ts";

test.each(Object.entries(referencePages()))(
  "docs/reference/%s is what `npm run docs` writes",
  (name, text) => {
    expect(readFileSync(join(ROOT, "docs/reference", name), "utf8")).toBe(text);
  },
);

test.each(tools)("the example of $name is a valid call", (tool) => {
  expect(() => parseCall(tool, tool.example)).not.toThrow();
});
