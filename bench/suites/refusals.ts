/** What it costs to refuse each kind of excess, against loading the largest cartridge that there is. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { folderUntilStop } from "../../tests/support/cleanup.ts";
import { EXCESS } from "../../tests/support/excess.ts";
import { probePath } from "../../tests/support/roms.ts";
import { largeRom, report, stage } from "../measure.ts";
import { costOf } from "../memory.ts";

export async function run() {
  const folder = folderUntilStop();
  const staged = await stage();
  const { call } = staged;
  const large = largeRom(folder, 32);
  const yardstick = await costOf(staged, () => call("loadMedia", { path: large }));
  console.log(
    `A 32 MB ROM loads in ${Math.round(yardstick.ms)} ms and ${Math.round(yardstick.megabytes)} MB.`,
  );
  await call("loadMedia", { path: probePath("nes") });
  const path = join(folder, "file");
  for (const [what, tool, args, says, make] of EXCESS) {
    if (make) writeFileSync(path, make());
    const { ms, megabytes } = await costOf(staged, async () => {
      const { message } = await call(tool, make ? { ...args, path } : args).catch((error) => error);
      if (!says.test(message)) throw new Error(`Too much of ${what} was not refused: ${message}`);
    });
    report(`${what}: time`, ms / yardstick.ms, { most: 2, detail: `${Math.round(ms)} ms` });
    report(`${what}: memory`, megabytes / yardstick.megabytes, {
      most: 2,
      detail: `${Math.round(megabytes)} MB`,
    });
  }
}
