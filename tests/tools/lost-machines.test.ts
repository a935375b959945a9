import { expect, test } from "vitest";
import { useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();

test("an agent whose machine someone else unloaded is told so, and reaches no other by mistake", async () => {
  const person = await tab.playing("person");
  const [agent, other] = [tab.session("agent"), tab.session("other")];
  await agent("loadMedia", { rom: "probe", machine: "game" });
  await person("host", { op: "unload", machine: "game" });
  await other("loadMedia", { rom: "probe", machine: "game" });
  await tab.reload();
  for (const machine of [undefined, "game"])
    await expect(agent("frame", { op: "step", machine })).rejects.toThrow(
      /someone else unloaded your machine game/,
    );
  expect((await agent("host", { machine: "m1" })).frame).toBe(20);
  await agent("loadMedia", { rom: "probe" });
  await agent("host", { op: "unload" });
  expect((await agent("host")).machine).toBe("m1");
});

test("an agent that had joined the person's game follows them to their next", async () => {
  const [person, agent] = [await tab.playing("person"), tab.session("agent")];
  await agent("host");
  await person("host", { op: "unload" });
  await person("loadMedia", { rom: "probe" });
  expect((await agent("host")).machine).toBe("m2");
});
