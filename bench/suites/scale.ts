/** Each job at its usual size and at ten times that, in a library of its own. JOBS=rom,games narrows it. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { folderUntilStop, stopAll } from "../../tests/support/cleanup.ts";
import { probePath, probeRom } from "../../tests/support/roms.ts";
import { largeRom, report, stage } from "../measure.ts";
import { costOf } from "../memory.ts";

const HOUR = 216_000;
const FRAMES_A_PRESS = 30;
/** Below this, growth is the noise of the allocator. */
const LEAST_MEGABYTES = 20;

/** Each gives its parts, in the order in which they run. */
const JOBS = {
  async rom({ call, page }, folder, times) {
    const path = largeRom(folder, 3.2 * times);
    return {
      load: () => call("loadMedia", { path }),
      "play and save": () =>
        call("frame", { op: "step", frames: 600 }).then(() => call("state", { op: "save", name: "a" })),
      reopen: () => page.reload().then(() => call("frame", { op: "screenshot" })),
    };
  },
  async games({ call, page }, folder, times) {
    const paths = Array.from({ length: 50 * times }, (_, at) => {
      const path = join(folder, `game ${at}.nes`);
      writeFileSync(
        path,
        Buffer.concat([probeRom("nes").subarray(0, -4), Buffer.from(Uint32Array.of(at).buffer)]),
      );
      return path;
    });
    const backup = join(folder, "backup.zip");
    return {
      async add() {
        for (const path of paths) await call("library", { op: "add", path });
      },
      search: () => call("library", { op: "list", query: "game 4" }),
      async show() {
        await page.reload();
        await page.getByRole("button", { name: "Library", exact: true }).click();
        await page.getByText("game 49").first().waitFor();
      },
      backup: () => call("library", { op: "backup", path: backup }),
      restore: () => call("library", { op: "restore", path: backup }),
    };
  },
  async run({ call, page }, folder, times) {
    await call("loadMedia", { path: probePath("gb") });
    const steps = Array.from({ length: HOUR / 10 / FRAMES_A_PRESS }, (_, at) => ({
      buttons: [["a", "left", "right"][at % 3]],
      frames: FRAMES_A_PRESS,
    }));
    return {
      async play() {
        for (let part = 0; part < 10 * times; part++) await call("input", { op: "sequence", steps });
      },
      reopen: () => page.reload().then(() => call("frame", { op: "screenshot" })),
      export: () => call("timeline", { op: "export", path: join(folder, "a.romtab") }),
      seek: () => call("timeline", { op: "seek", frame: (HOUR * times) / 2 }),
    };
  },
  async symbols({ call }, folder, times) {
    const path = join(folder, "game.lbl");
    const line = (_, at) => `al ${(at & 0xffff).toString(16).padStart(6, "0")} .name${at}\n`;
    writeFileSync(path, Array.from({ length: 10_000 * times }, line).join(""));
    await call("loadMedia", { path: probePath("nes") });
    return {
      load: () => call("symbols", { op: "load", path }),
      read: () => call("memory", { op: "read", address: "name16", length: 1 }),
      search: () => call("symbols", { op: "list", query: "name999" }),
      misspell: () => call("symbols", { op: "resolve", name: "nmae16" }).catch(() => {}),
    };
  },
};

async function costsOf(job, times) {
  const staged = await stage();
  const costs = {};
  for (const [part, action] of Object.entries(await job(staged, folderUntilStop(), times)))
    costs[part] = await costOf(staged, action);
  await stopAll();
  return costs;
}

export async function run() {
  for (const name of process.env.JOBS?.split(",") ?? Object.keys(JOBS)) {
    const [usual, large] = [await costsOf(JOBS[name], 1), await costsOf(JOBS[name], 10)];
    for (const part of Object.keys(usual)) {
      const compare = (what, field, least, unit) => {
        const [from, to] = [usual, large].map((costs) => costs[part][field]);
        report(
          `${name}, ${part}: ${what} at ten times the size`,
          Math.max(to, least) / Math.max(from, least),
          {
            most: 10,
            detail: `${Math.round(from)} to ${Math.round(to)} ${unit}`,
          },
        );
      };
      compare("time", "ms", 0, "ms");
      compare("memory", "megabytes", LEAST_MEGABYTES, "MB");
    }
  }
}
