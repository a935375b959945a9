/** ROMs that differ from a probe in a few lines of its source. */
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { probePath, ROOT } from "./roms.ts";
import { scratchFolder } from "./scratch.ts";

const SOURCES = { gbc: "gb", gg: "sms" };

/**
 * Each key of `edits` is a line, without its comment, and only the first such line is replaced. In a value " / " parts
 * lines, and "&&" stands for the line itself.
 */
export function variantRom(platform, edits) {
  const folder = scratchFolder();
  const home = SOURCES[platform] ?? platform;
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
