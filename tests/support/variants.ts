/** ROMs that differ from a probe in a few lines of its source. */

import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { probeOf } from "./probes.ts";
import { probePath, ROOT } from "./roms.ts";
import { scratchFolder } from "./scratch.ts";

/**
 * Each key of `edits` is a line, without its comment, and only the first such line is replaced. In a value " / " parts
 * lines, and "&&" stands for the line itself.
 */
export function variantRom(platform, edits) {
  const folder = scratchFolder();
  // A probe may be built from its neighbour's source.
  const makefile = readFileSync(join(ROOT, "tests/probes", platform, "Makefile"), "utf8");
  const home = /\.\.\/(\w+)\/probe\.s/.exec(makefile)?.[1] ?? platform;
  for (const name of new Set([platform, home]))
    cpSync(join(ROOT, "tests/probes", name), join(folder, name), { recursive: true });
  const source = join(folder, home, "probe.s");
  const lines = readFileSync(source, "utf8").split("\n");
  const bare = lines.map((line) =>
    line
      .replace(/;.*|\s[|@] .*/, "")
      .replace(/\s+/g, " ")
      .trim(),
  );
  for (const [line, text] of Object.entries(edits)) {
    const at = bare.indexOf(line);
    if (at < 0) throw new Error(`The ${platform} probe has no line "${line}".`);
    lines[at] = ` ${text.replaceAll("&&", line).replaceAll(" / ", "\n ")}`;
  }
  writeFileSync(source, lines.join("\n"));
  execFileSync("make", ["--always-make", "--silent", "-C", join(folder, platform)]);
  return new Uint8Array(readFileSync(join(folder, platform, basename(probePath(platform)))));
}

export const toneRom = (platform) => variantRom(platform, probeOf(platform).tone.edits);
