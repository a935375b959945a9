import { join } from "node:path";
import { expect, test } from "vitest";
import { platformById } from "../../worker/platforms/index.ts";
import { built, play } from "../export/rebuild.ts";
import { ROOT } from "../support/roms.ts";
import { useWorkspace } from "../support/workspace.ts";
import { corpusPath, GAMES } from "./files.ts";

const tab = useWorkspace();
const OTHERS = [
  "nes/nestest.nes",
  "nes/instr_01-basics.nes",
  "gb/cpu_instrs.gb",
  "gb/mem_timing-2.gb",
  "gb/dmg-acid2.gb",
  "gbc/capman.gbc",
  "gba/arm.gba",
  "gba/pacoman.gba",
  "snes/CPUADC.sfc",
  "gg/zoop.gg",
];

/** The projects go to dist/corpus, to be looked at. */
test.for([...GAMES.map(([file]) => file), ...OTHERS])(
  "the source of %s builds the same bytes",
  async (file, { skip }) => {
    skip(!corpusPath(file));
    const call = tab.session("agent", { folder: ROOT });
    const { sha1, platform } = await call("loadMedia", { path: corpusPath(file) });
    await play(call, platformById(platform), 300);
    const path = join("dist/corpus/export", file.replace("/", "-"));
    const exported = await call("disasm", { op: "export", path, overwrite: true });
    console.log(`${file}: ${exported.codePercent}% code`, JSON.stringify(exported.bytes));
    expect([built(exported), exported.sha1]).toEqual([sha1, sha1]);
    expect(exported.bytes.code).toBeGreaterThan(0);
  },
);
