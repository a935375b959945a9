import { transfer } from "comlink";
import { expect, test } from "vitest";
import { marks } from "../../worker/engine/storage/records.ts";
import { screenHash } from "../../worker/formats/pictures/picture.ts";
import { decodePng } from "../../worker/formats/pictures/read-png.ts";
import { eventually, personAt } from "../support/person.ts";
import { variantRom } from "../support/variants.ts";
import { useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();

test("a note made during a long call is pinned to the picture on screen, and outlives a cancelled call", async () => {
  const agent = tab.session("agent");
  // It scrolls, so that its frames differ.
  const rom = variantRom("nes", { "lda #3": "lda counter / sta $2005 / sta $2005 / &&" });
  await tab.load(agent, "game.nes", rom);
  const slot = personAt(tab).slot();
  const { port1, port2 } = new MessageChannel();
  let seen;
  port1.onmessage = ({ data }) => (seen = { ...data, png: data.png ?? seen?.png });
  await slot.use((service) => service.attachViewers(transfer(port2, [port2])));
  const pinDuringCall = async (end) => {
    const start = slot.status.value.frame;
    const long = agent("frame", { op: "step", frames: 9_000_000 }, { id: "long" }).catch(() => {});
    await eventually(() => seen?.position.frame).toBeGreaterThan(start);
    const shown = seen;
    const call = {
      id: "note",
      tool: "timeline",
      args: { op: "mark", machine: "m1" },
      session: "guest",
      role: "agent",
    };
    const pinned = tab.workspace.call(call, { file: tab.file, seen: shown });
    end();
    return { shown, long: await long, pinned: (await pinned).value };
  };

  const { shown, long, pinned } = await pinDuringCall(() => slot.yieldToPerson());
  expect(pinned.frame).toBe(shown.position.frame);
  expect(pinned.frame).toBeLessThan(long.frame);
  const stood = await agent("timeline", { op: "seek", mark: pinned.mark });
  expect(stood).toMatchObject({ frame: pinned.frame, screenHash: screenHash(decodePng(shown.png)) });

  await agent("timeline", { op: "seek", branch: 0 });
  const cancelled = await pinDuringCall(() => tab.workspace.cancel("long"));
  port1.close();
  expect(cancelled.pinned.frame).toBe(long.frame);
  expect((await marks.get(slot.run.id, cancelled.pinned.mark)).picture).toEqual(cancelled.shown.png);
});
