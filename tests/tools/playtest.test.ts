import { expect, test } from "vitest";
import { personAt } from "../support/person.ts";
import { usePlayingAgent } from "../support/workspace.ts";

const { tab, call: agent } = usePlayingAgent();
const person = personAt(tab);
const prompt = "Try the jump";

test("wait, sent together with open, returns what the person played and noted", async () => {
  await agent("input", { op: "set", buttons: ["left"] });
  const [opening, waiting] = [agent("playtest", { op: "open", prompt }), agent("playtest", { op: "wait" })];
  await opening;
  expect(person.slot().status.value.prompt).toBe(prompt);
  expect((await person.call("host")).held).toEqual([[], []]);
  await person.step(["a"], 10);
  await person.call("playtest", { op: "note", note: "Too high" });
  await person.step([], 5);
  await person.call("playtest", { op: "stop", note: "Fun" });
  const report = await waiting;
  expect(report).toMatchObject({
    state: "done",
    prompt,
    framesPlayed: 15,
    remark: "Fun",
    played: { personPressed: { a: 1 } },
  });
  expect(report.notes).toEqual([{ frame: 30, text: "Too high", mark: "note-1", image: 0 }]);
  expect(report.images).toHaveLength(2);
  expect(person.slot().status.value.prompt).toBeUndefined();
});

test("an open playtest outlasts a wait and a reload, and stop takes the controls back", async () => {
  await agent("playtest", { op: "open", prompt });
  await tab.reload();
  expect(person.slot().status.value.prompt).toBe(prompt);
  expect(await agent("playtest", { op: "wait", timeBudget: 0.05 })).toMatchObject({
    state: "open",
    stopped: "timeBudget",
  });
  const waiting = agent("playtest", { op: "wait" }, { id: "waiting" });
  await person.call("host", { op: "resume" });
  tab.workspace.cancel("waiting");
  await expect(waiting).rejects.toThrow(/cancelled/);
  expect((await agent("playtest", { op: "stop" })).state).toBe("done");
  expect((await agent("host")).running).toBe(false);
});

test("with none open, wait and stop say so and use up no news", async () => {
  await person.step([], 5);
  for (const op of ["wait", "stop"]) await expect(agent("playtest", { op })).rejects.toThrow(/No playtest/);
  expect(await agent("playtest", { op: "status" })).toMatchObject({
    state: "none",
    meanwhile: { toFrame: 25 },
  });
});

test("many long notes come in pages, without those from before", async () => {
  const note = (text) => person.call("playtest", { op: "note", note: text });
  await note("Earlier");
  await agent("playtest", { op: "open", prompt: "?".repeat(2000) });
  const texts = [..."abcdefgh"].map((letter) => letter.repeat(1000));
  for (const text of texts) await note(text);
  const read = [];
  for (let skip = 0; skip !== undefined; ) {
    const page = await agent("playtest", { op: "status", skip });
    expect(JSON.stringify(page).length).toBeLessThan(8000);
    read.push(...page.notes.map(({ text }) => text));
    skip = page.next;
  }
  expect(read).toEqual(texts);
});
