import { expect, test } from "vitest";
import { peek, useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const [SCRATCH, SAVED, FLAGS] = [0x14, 0x6000, 6];

test("a revision with no battery starts without the game's save, which is kept", async () => {
  const call = await tab.playing("agent", "nes");
  await call("memory", { op: "write", address: SCRATCH, hex: "5a" });
  await call("frame", { op: "step", frames: 2 });
  const [{ game }, rom] = [await call("host"), tab.disk.get("probe.nes")];
  const loaded = await tab.load(call, "probe.nes", Uint8Array.from(rom).with(FLAGS, 0x20));
  expect([loaded.game, loaded.notes.join()]).toEqual([
    game,
    expect.stringMatching(/starts without it\. The save/),
  ]);
  tab.disk.set("a.sav", new Uint8Array(8192));
  await expect(call("loadMedia", { path: "probe.nes", saveRam: "a.sav" })).rejects.toThrow(/cannot take/);
  await tab.load(call, "probe.nes", rom);
  expect(await peek(call, SAVED)).toBe(0x5a);
});
