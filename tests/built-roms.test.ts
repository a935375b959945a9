import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { buildDemo, DEMO } from "./support/demo.ts";
import { scratchFolder } from "./support/scratch.ts";

const PROBES = join(import.meta.dirname, "probes");

test.each(readdirSync(PROBES))("the %s probe is what its source builds", (name) => {
  const copy = scratchFolder();
  cpSync(PROBES, copy, { recursive: true });
  execFileSync("make", ["--always-make", "--silent", "-C", join(copy, name)]);
  for (const file of readdirSync(join(copy, name))) {
    expect(readFileSync(join(copy, name, file)).equals(readFileSync(join(PROBES, name, file))), file).toBe(
      true,
    );
  }
});

test.each(["demo.nes", "demo.dbg"])("%s is what the demo's source builds, in any folder", (file) => {
  expect(readFileSync(join(buildDemo(), file)).equals(readFileSync(join(DEMO, file)))).toBe(true);
});
