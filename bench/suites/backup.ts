/** The relay's peak memory while a large library is backed up and restored. MEGABYTES sets its size. Linux only. */
import { randomBytes } from "node:crypto";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { folderUntilStop } from "../../tests/support/cleanup.ts";
import { probeRom } from "../../tests/support/roms.ts";
import { report, stage } from "../measure.ts";

const MB = 2 ** 20;
const ROM_MEGABYTES = 16;
const MOST_MEGABYTES = 300;
const PATIENT = { timeout: 1_800_000 };

/** Runs `action`, and reports the kernel's high-water mark for the relay, which no sampling could miss. */
async function measure(what, { relay }, size, action) {
  const proc = `/proc/${relay.child.pid}`;
  const megabytes = (field) =>
    new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`${proc}/status`, "utf8"))[1] / 1024;
  writeFileSync(`${proc}/clear_refs`, "5");
  const [before, started] = [megabytes("VmRSS"), performance.now()];
  const result = await action();
  const seconds = ((performance.now() - started) / 1000).toFixed(0);
  const peak = megabytes("VmHWM");
  report(`${what}: the relay's peak over ${MOST_MEGABYTES} MB`, peak / MOST_MEGABYTES, {
    most: 1,
    detail: `${Math.round(before)} to ${Math.round(peak)} MB, for ${Math.round((result.size ?? size) / MB)} MB in ${seconds} s`,
  });
  return result;
}

async function fill({ call }, folder, megabytes) {
  for (let left = megabytes; left > 0; left -= ROM_MEGABYTES) {
    const [path, size] = [join(folder, `game ${left}.gba`), Math.min(left, ROM_MEGABYTES) * MB];
    writeFileSync(path, Buffer.concat([probeRom("gba"), randomBytes(size)], size));
    await call("library", { op: "add", path });
    rmSync(path);
  }
}

export async function run() {
  const folder = folderUntilStop();
  const path = join(folder, "backup.zip");
  const full = await stage();
  await fill(full, folder, Number(process.env.MEGABYTES ?? 547));
  const { size, games } = await measure("backup", full, 0, () =>
    full.call("library", { op: "backup", path }, PATIENT),
  );
  await full.page.context().close();

  const empty = await stage();
  await measure("restore", empty, size, () => empty.call("library", { op: "restore", path }, PATIENT));
  report("games that came back", (await empty.call("library", { op: "list" })).count, { least: games });
}
