import { expect, test } from "vitest";
import { limits } from "../../worker/base/limits.ts";
import { Batch } from "../../worker/engine/storage/database.ts";
import { machines } from "../../worker/engine/storage/records.ts";
import { EXCESS } from "../support/excess.ts";
import { isFull } from "../support/tier.ts";
import { usePlayingAgent } from "../support/workspace.ts";

const { tab, call } = usePlayingAgent();

test.each(EXCESS.filter(([what]) => isFull || !what.includes("gzip")))(
  "past the limit of %s, a call is refused and changes nothing",
  async (_, tool, args, says, make) => {
    const standing = async () => [await call("library"), await call("timeline")];
    const before = await standing();
    if (make) tab.disk.set("file", make());
    await expect(call(tool, make ? { ...args, path: "file" } : args)).rejects.toThrow(says);
    expect(await standing()).toEqual(before);
  },
);

test("one machine too many is refused, until one is unloaded", async () => {
  const [record] = await machines.values();
  await Batch.of((batch) => {
    for (let at = 1; at < limits.machines; at++)
      machines.put(batch, [`m${at}x`], { ...record, name: `m${at}x` });
  });
  await tab.reload();
  const load = () => call("loadMedia", { path: "probe.nes", machine: "last" });
  await expect(load()).rejects.toThrow(/1000 machines/);
  await call("host", { op: "unload", machine: "m1x" });
  expect((await load()).machine).toBe("last");
});
