import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { useWorkspace } from "../support/workspace.ts";
import { corpusPath } from "./files.ts";

const tab = useWorkspace();
const repeated = (count, ...steps) => Array(count).fill(steps).flat();
const hold = (frames, ...buttons) => ({ buttons, frames });

async function played({ skip }, file, steps) {
  skip(!corpusPath(file));
  const call = tab.session("agent");
  await tab.load(call, file, new Uint8Array(readFileSync(corpusPath(file))));
  await call("input", { op: "sequence", steps });
  return call;
}

test("Airstriker's score and lives are where stable-retro has them", async (context) => {
  const call = await played(context, "genesis/airstriker.md", [
    hold(400),
    ...repeated(5, hold(4, "start"), hold(120)),
    ...repeated(8, hold(4, "b", "left"), hold(8, "left")),
    ...repeated(16, hold(4, "b", "right"), hold(8, "right")),
    ...repeated(150, hold(4, "b"), hold(8)),
  ]);
  const find = async (...values) =>
    (await call("memory", { op: "find", values: values.map(([frame, value]) => ({ frame, value })) }))
      .matches[0];
  // The game uses only the low word of the long at $FF024E.
  expect(await find([1244, 0], [1451, 20])).toMatchObject({ address: "0xFF0250", type: "u16" });
  expect(await find([2901, 3], [3108, 4])).toMatchObject({
    address: "0xFF025A",
    type: "u16",
    writer: { instruction: "addq.w #1, ($ff025a).l" },
  });
});

test("a line of Airstriker's menu is made longer", async (context) => {
  const call = await played(context, "genesis/airstriker.md", [hold(400), hold(4, "start"), hold(30)]);
  const [{ offset }] = (await call("romPatch", { op: "find", text: "Start game" })).matches;
  const moved = await call("romPatch", {
    op: "write",
    offset,
    text: "Start a new game",
    move: true,
  });
  expect(moved).toMatchObject({ proven: true, pointers: [{ confidence: "sure" }] });
});

test("the end of an operand in Airstriker's unreached code is no likely pointer", async (context) => {
  const call = await played(context, "genesis/airstriker.md", [hold(10)]);
  const { pointers } = await call("romPatch", { op: "pointers", offset: 0x160ea });
  expect(pointers.find(({ offset }) => offset === "0x1104").confidence).toBe("possible");
});
