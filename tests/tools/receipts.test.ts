import { expect, test } from "vitest";
import { receipts } from "../../worker/storage/records.ts";
import { useRoom } from "../support/room.ts";

const tab = useRoom();
const STEP = { op: "step", frames: 1 };

test("old receipts go, but a busy agent does not push out a quiet one's last", async () => {
  const [quiet, busy] = [await tab.playing("quiet"), await tab.playing("busy")];
  const answer = await quiet("frame", STEP, { id: "quiet" });
  for (let call = 0; call < 760; call++) await busy("frame", STEP, { id: `busy ${call}` });

  await expect.poll(() => receipts.get("busy 0")).toBeUndefined();
  expect((await receipts.entries()).length).toBeLessThan(550);
  expect(await quiet("frame", STEP, { id: "quiet", resend: true })).toEqual(answer);
  expect(await busy("frame", STEP, { id: "busy 400", resend: true })).toMatchObject({ frame: 421 });
});
