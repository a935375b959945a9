import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { useWorkspace } from "../support/workspace.ts";
import { corpusPath, GAMES } from "./files.ts";

const tab = useWorkspace();
const call = tab.session("agent");

async function load({ skip }, file) {
  skip(!corpusPath(file));
  await tab.load(call, file, new Uint8Array(readFileSync(corpusPath(file))));
}

test("blargg's CPU test reports through the serial port, in play and by replay", async (context) => {
  await load(context, "gb/cpu_instrs.gb");
  const { messages } = await call("frame", { op: "step", frames: 3600 });
  const parts = Array.from({ length: 11 }, (_, nth) => `${String(nth + 1).padStart(2, "0")}:ok  `).join("");
  expect(messages).toMatchObject(
    ["cpu_instrs", parts, "Passed all tests"].map((text) => ({ text, channel: "serial" })),
  );
  await tab.reload();
  // The long line began thousands of frames before this one.
  const { frame } = messages[1];
  expect((await call("watch", { op: "messages", from: frame, to: frame })).messages[0]).toEqual(messages[1]);
  expect((await call("watch", { op: "messages" })).messages).toEqual(messages);
});

test.for(GAMES)("%s is not taken to print anything", async ([file], context) => {
  await load(context, file);
  expect((await call("frame", { op: "step", frames: 600 })).messages).toBeUndefined();
});
