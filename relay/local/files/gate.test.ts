import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { scratchFolder } from "../../../tests/support/scratch.ts";
import { findFile } from "./disk-file.ts";
import { Gate } from "./gate.ts";

afterEach(() => vi.unstubAllEnvs());

const output = (path, text, more) => ({ path, bytes: Buffer.from(text), ...more });

test("an edit is refused if the file has changed since it was read", async () => {
  const path = join(scratchFolder(), "a.json");
  writeFileSync(path, "first");
  const { stamp } = await findFile(path);
  writeFileSync(path, "edited meanwhile");
  await expect(new Gate().write([output(path, "updated", { editOf: stamp })])).rejects.toThrow(/nothing was/);
  expect(readFileSync(path, "utf8")).toBe("edited meanwhile");
});

test("a path can be written twice where the ledger cannot be stored", async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "not a folder"), "");
  vi.stubEnv("XDG_DATA_HOME", join(folder, "not a folder"));
  const path = join(folder, "a.png");
  for (const text of ["one", "two"]) await new Gate().write([output(path, text)]);
  expect(readFileSync(path, "utf8")).toBe("two");
});

test("a file in pieces clears away what a killed process left, and not what a running one is writing", async () => {
  const folder = scratchFolder();
  const [left, busy] = [spawnSync("true").pid, process.ppid].map((pid) => `.romtab-${pid}-abcdefgh.partial`);
  for (const name of [left, busy]) writeFileSync(join(folder, name), "half");
  const gate = new Gate();
  await gate.finish(await gate.begin(join(folder, "all.zip")));
  expect(readdirSync(folder).sort()).toEqual([busy, "all.zip"]);
});
