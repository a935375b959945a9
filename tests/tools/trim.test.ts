import { expect, test } from "vitest";
import { keyframes, runs } from "../../worker/engine/storage/records.ts";
import { journalBudget, journalBytes } from "../../worker/engine/storage/trim.ts";
import { personAt } from "../support/person.ts";
import { peek, useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();

test("journals get a fifth of the quota, up to 512 MB", () => {
  expect([journalBudget(1000), journalBudget(1e12), journalBudget()]).toEqual([200, 2 ** 29, 2 ** 29]);
});

test("keyframes go first, and a live machine still rewinds and reloads without them", async () => {
  const call = await tab.playing("person", "nes", 1000);
  const counter = await peek(call, 0x10);
  const [bytes, { length }] = [await journalBytes(), await keyframes.keys()];
  await tab.workspace.trim(bytes);
  expect(await keyframes.keys()).toHaveLength(length);
  await tab.workspace.trim(bytes - 1);
  expect(await keyframes.keys()).toHaveLength(Math.ceil(length / 2));
  await tab.workspace.trim(0);
  expect(await keyframes.keys()).toHaveLength(1);
  const frame = await personAt(tab).rewindTo(950);
  await tab.reload();
  expect(await peek(call, 0x10)).toBe((counter + frame - 1000) & 0xff);
});

test("then the oldest runs go, but none that is loaded, has notes or is where a game resumes", async () => {
  const call = await tab.playing();
  await call("playtest", { op: "note", note: "Keep" });
  for (let count = 0; count < 3; count++) await tab.playing();
  await call("loadMedia", { rom: "probe" });
  const ids = async () => (await runs.values()).sort((a, b) => a.startedAt - b.startedAt).map(({ id }) => id);
  const [noted, , newer, resumable, loaded] = await ids();
  await tab.workspace.trim((await journalBytes()) - 1);
  expect(await ids()).toEqual([noted, newer, resumable, loaded]);
  await tab.workspace.trim(0);
  expect(await ids()).toEqual([noted, resumable, loaded]);
  expect((await call("loadMedia", { rom: "probe", resume: true })).frame).toBe(20);
});
