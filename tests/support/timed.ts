import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { project } from "./projects.ts";

const LINK = `MEMORY {
  ZP: start = 0, size = $100; HEADER: start = 0, size = 16, fill = yes;
  BANK0: start = $8000, size = $4000, fill = yes; BANK1: start = $8000, size = $4000, fill = yes;
  SPARE: start = $8000, size = $4000, fill = yes; FIXED: start = $C000, size = $4000, fill = yes;
}
SEGMENTS {
  ZEROPAGE: load = ZP, type = zp; HEADER: load = HEADER; BANK0: load = BANK0; BANK1: load = BANK1;
  CODE: load = FIXED; VECTORS: load = FIXED, start = $FFFA;
}`;

/** Builds `timed.s`, or another program with its layout, into a scratch folder, as `timed.nes`. */
export function buildTimed(symbols = true, source = "timed.s") {
  const { folder, at } = project({
    "timed.s": readFileSync(new URL(source, import.meta.url)),
    "link.cfg": LINK,
  });
  execFileSync("ca65", ["-g", "timed.s"], { cwd: folder });
  const debugFile = symbols ? ["--dbgfile", "timed.dbg"] : [];
  execFileSync("ld65", ["-C", "link.cfg", "-o", "timed.nes", ...debugFile, "timed.o"], { cwd: folder });
  return { folder, at };
}
