/** Runs the real set-up script and npm on a tiny project, whose build copies one source and counts its runs. */
import { execFile } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { ROOT } from "./support/roms.ts";
import { scratchFolder } from "./support/scratch.ts";
import { slowTest } from "./support/tier.ts";

const BUILD = `const fs = require("fs");
fs.appendFileSync("builds", "x");
fs.writeFileSync("dist/page", fs.readFileSync("web/page.ts"));
if (fs.existsSync("during.js")) require("./during.js");`;

function checkout() {
  const folder = scratchFolder();
  const at = (path) => join(folder, path);
  const write = (path, text) => {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(at(path), text);
  };
  const manifest = { scripts: { build: "node build.js" }, devDependencies: { tool: "file:tool" } };
  write("package.json", JSON.stringify(manifest));
  write("tool/package.json", JSON.stringify({ name: "tool", version: "1.0.0" }));
  write("build.js", BUILD);
  write("web/page.ts", "first");
  const read = (path) => readFileSync(at(path), "utf8");
  /** Gives the number of builds so far. */
  const setUp = async () => {
    await promisify(execFile)(process.execPath, [join(ROOT, "web/build/setup.js")], { cwd: folder });
    return read("builds").length;
  };
  return { at, write, read, setUp };
}

test("a fresh clone is installed and built once, and again only after a source changes", async () => {
  const { at, write, read, setUp } = checkout();
  expect(await Promise.all([setUp(), setUp()])).toEqual([1, 1]);
  expect(existsSync(at("node_modules/tool"))).toBe(true);
  write("web/page.ts", "first");
  write("web/page.test.ts", "");
  expect(await setUp()).toBe(1);
  write("web/page.ts", "other");
  expect([await setUp(), read("dist/page")]).toEqual([2, "other"]);
});

slowTest("an added or deleted source, a missing output and missing packages are all noticed", async () => {
  const { at, write, setUp } = checkout();
  await setUp();
  write("worker/new.ts", "");
  expect(await setUp()).toBe(2);
  rmSync(at("worker/new.ts"));
  expect(await setUp()).toBe(3);
  rmSync(at("dist/page"));
  expect(await setUp()).toBe(4);
  rmSync(at("node_modules"), { recursive: true });
  await setUp();
  expect(existsSync(at("node_modules/tool"))).toBe(true);
  rmSync(at("node_modules/tool"));
  appendFileSync(at("package-lock.json"), "\n");
  await setUp();
  expect(existsSync(at("node_modules/tool"))).toBe(true);
});

slowTest("a build that fails, is killed or is overtaken by an edit is never taken for finished", async () => {
  const { at, write, read, setUp } = checkout();
  await setUp();
  const kill = 'process.kill(Number(require("fs").readFileSync("dist/setup/lock")), "SIGKILL");';
  for (const ending of ["process.exit(1);", kill]) {
    write("web/page.ts", "broken");
    write("during.js", ending);
    await expect(setUp()).rejects.toThrow();
    write("web/page.ts", "first");
    rmSync(at("during.js"));
    await setUp();
    expect(read("dist/page")).toBe("first");
  }
  write("web/page.ts", "early");
  write("during.js", 'require("fs").writeFileSync("web/page.ts", "late");');
  await setUp();
  expect(read("dist/page")).toBe("late");
});
