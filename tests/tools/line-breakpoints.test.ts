import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DEMO, DEMO_ROM } from "../support/demo.ts";
import { useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const SOURCE = readFileSync(join(DEMO, "demo.s"), "utf8").split("\n");
const lineOf = (text) => SOURCE.findIndex((line) => line.trim().startsWith(text)) + 1;

test("a breakpoint on a line of assembly moves to the next code, and is added once", async () => {
  const call = tab.session("agent", { folder: DEMO });
  await call("loadMedia", { path: DEMO_ROM });
  const source = `demo.s:${lineOf("dec lives")}`;
  const added = await call("breakpoint", { op: "add", address: `demo.s:${lineOf("lose_life:")}` });
  expect(added).toMatchObject({ id: 1, on: "pc", source });
  expect((await call("breakpoint", { op: "add", address: `C:\\games\\${source}` })).id).toBe(1);
  expect((await call("disasm", { address: source, count: 1 })).lines[0].text).toBe("dec lives");
  await call("script", { code: "step(30); press('start'); step(700)" });
  const { hit } = await call("breakpoint", { op: "continue" });
  expect(hit).toMatchObject({ breakpoint: 1, source, instruction: "dec lives" });
});
