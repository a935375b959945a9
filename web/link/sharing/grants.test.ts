import "fake-indexeddb/auto";
import { expect, test } from "vitest";
import { Batch } from "../../../worker/engine/storage/database.ts";
import { settings } from "../../../worker/engine/storage/records.ts";
import { Grants } from "./grants.ts";

test("a link that was stored without the time of its making works, and shows no earlier call", async () => {
  const grant = { id: "abcdef", role: "viewer", token: "t".repeat(24), ports: [], expiresAt: null };
  await Batch.of((batch) =>
    settings.put(batch, ["sharing"], { value: { secrets: {}, relay: "", grants: [grant] } }),
  );
  const before = Date.now();
  const found = (await Grants.open()).find(grant.token);
  expect(found).toMatchObject(grant);
  expect(found.madeAt).toBeGreaterThanOrEqual(before);
});
