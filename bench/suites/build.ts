/** From saving a source of each starter to seeing the picture: what romtab adds to make's own time. */
import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";
import { STARTER_PLATFORMS } from "../../relay/local/building/scaffold.ts";
import { folderUntilStop } from "../../tests/support/cleanup.ts";
import { chosenPlatforms, median, report, stage, timeOf, wholeFrames } from "../measure.ts";

const ROUNDS = 9;
/** Every starter has drawn its screen by then. They count as romtab's time, and so do the verdict's 60. */
const FRAMES = 60;
/** Between one build and the next save. */
const EDITING_MS = 1000;
const YARDSTICK_FRAMES = 1000;

let edits = 0;

/** Each save makes a ROM that has not been seen before. */
function save(folder) {
  const path = join(folder, "main.c");
  writeFileSync(path, readFileSync(path, "utf8").replace(/seed = \d+;/, `seed = ${++edits + 1};`));
}

/** The Build panel lists a reload once the game is on the screen. */
async function untilReloaded(page, action) {
  const [before = ""] = await page.locator(".reloads p").allTextContents();
  const listed = await page.evaluateHandle(
    (old) => ({
      promise: new Promise((resolve) =>
        new MutationObserver((_, observer) => {
          if ((document.querySelector(".reloads p")?.textContent ?? old) !== old)
            resolve(observer.disconnect());
        }).observe(document.body, { subtree: true, childList: true, characterData: true }),
      ),
    }),
    before,
  );
  return timeOf(() => {
    action();
    return listed.evaluate(({ promise }) => promise);
  });
}

async function measure({ page, call }, platform, root) {
  const [path, twin] = [join(root, platform), join(root, `${platform}-twin`)];
  for (const folder of [path, twin]) await call("build", { op: "scaffold", platform, path: folder });
  const make = () => promisify(execFile)("make", { cwd: twin });
  await make();
  await call("build", { op: "run", path });
  await page.getByRole("tab", { name: "Build" }).click();
  const ms = { make: [], frame: [], run: [], watch: [] };
  for (let round = 0; round < ROUNDS; round++) {
    await setTimeout(EDITING_MS);
    save(twin);
    ms.make.push(await timeOf(make));
    ms.frame.push((await timeOf(() => wholeFrames(call, YARDSTICK_FRAMES))) / YARDSTICK_FRAMES);
    await setTimeout(EDITING_MS);
    save(path);
    ms.run.push(await timeOf(() => call("build", { op: "run", frames: FRAMES })));
    await call("build", { op: "watch" });
    await setTimeout(EDITING_MS);
    ms.watch.push(await untilReloaded(page, () => save(path)));
    await call("build", { op: "unwatch" });
  }
  const [own, frame] = [median(ms.make), median(ms.frame)];
  for (const op of ["run", "watch"]) {
    const added = median(ms[op]) - own;
    report(`${platform}: ${op} adds`, Math.round(added / frame), {
      most: 300,
      unit: " frames",
      detail: `${added.toFixed(0)} ms to make's ${own.toFixed(0)}; a frame is ${frame.toFixed(2)} ms`,
    });
  }
}

export async function run() {
  const root = folderUntilStop();
  const staged = await stage(["--build"]);
  for (const { id } of chosenPlatforms()) if (STARTER_PLATFORMS.includes(id)) await measure(staged, id, root);
}
