import { expect, test } from "vitest";
import { Batch } from "../../worker/engine/storage/database.ts";
import { receipts } from "../../worker/engine/storage/records.ts";
import { slowTest } from "../support/tier.ts";
import { useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const STEP = { op: "step", frames: 1 };

slowTest("old receipts go, but a busy agent does not push out a quiet one's last", async () => {
  const [quiet, busy] = [await tab.playing("quiet"), await tab.playing("busy")];
  const answer = await quiet("frame", STEP, { id: "quiet" });
  for (let call = 0; call < 760; call++) await busy("frame", STEP, { id: `busy ${call}` });

  await expect.poll(() => receipts.get("busy 0")).toBeUndefined();
  expect((await receipts.entries()).length).toBeLessThan(550);
  expect(await quiet("frame", STEP, { id: "quiet", resend: true })).toEqual(answer);
  expect(await busy("frame", STEP, { id: "busy 400", resend: true })).toMatchObject({ frame: 421 });
});

test("an id that comes again with another call is refused, while the first runs and from its receipt", async () => {
  const call = await tab.playing();
  const keyed = { id: "key", resend: true };
  const refusal = { status: 409, message: expect.stringMatching(/already used/) };
  const first = call("frame", STEP, keyed);
  await expect(call("frame", { ...STEP, frames: 2 }, keyed)).rejects.toMatchObject(refusal);
  const answer = await first;
  await tab.reload();
  await expect(call("frame", { ...STEP, frames: 2 }, keyed)).rejects.toMatchObject(refusal);
  await expect(call("host", { op: "fork" }, keyed)).rejects.toMatchObject(refusal);
  expect(await call("frame", { frames: 1, timeBudget: null, op: "step" }, keyed)).toEqual(answer);

  const { fingerprint, ...older } = await receipts.get("key");
  await Batch.of((batch) => receipts.put(batch, ["key"], older));
  expect(await call("frame", STEP, keyed)).toEqual({
    ...answer,
    notes: [expect.stringMatching(/earlier romtab/)],
  });
  expect((await call("host")).frame).toBe(21);
});
