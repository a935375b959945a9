import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./roms.ts";
import { scratchFolder } from "./scratch.ts";

export const DEMO = join(ROOT, "public/demo");

/** Builds a copy of the demo with a planted bug (0 for none), and returns its folder. */
export function buildDemo(bug = 0) {
  const folder = scratchFolder();
  cpSync(DEMO, folder, { recursive: true });
  execFileSync("make", ["--silent", "-C", folder, `BUG=${bug}`]);
  return folder;
}

/** The address of each label. */
export function demoLabels(folder = DEMO) {
  const lines = readFileSync(join(folder, "demo.dbg"), "utf8").matchAll(
    /^sym\t.*name="(\w+)".*val=(\w+).*type=lab/gm,
  );
  return Object.fromEntries([...lines].map(([, name, value]) => [name, Number(value)]));
}
