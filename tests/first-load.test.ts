import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { ROOT } from "./support/roms.ts";

test("the scripts and styles that the page starts with are under 150 KB, gzipped", () => {
  const read = (file) => readFileSync(join(ROOT, "dist/web", file));
  const files = [...String(read("index.html")).matchAll(/"(\.\/assets\/[^"]+)"/g)].map(([, file]) => file);
  expect(files.filter((file) => file.endsWith(".js"))).not.toEqual([]);
  expect(files.reduce((sum, file) => sum + gzipSync(read(file)).length, 0)).toBeLessThan(150_000);
});
