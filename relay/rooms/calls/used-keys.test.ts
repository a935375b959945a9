import { expect, test } from "vitest";
import { CallError } from "../../../worker/base/errors.ts";
import { UsedKeys } from "./used-keys.ts";

test("a key serves one call, unless that fails", async () => {
  const keys = new UsedKeys();
  const done = { ok: true, value: {}, images: [] };
  const send = (tool, args, run = async () => done) => keys.guard("key", { tool, args }, run);
  const misspelt = await send("host", { op: "lsit" }, () => Promise.reject(new CallError("Unknown op")));
  expect(misspelt.ok).toBe(false);
  const first = send("host", { op: "list" });
  await expect(send("host", { op: "status" })).rejects.toThrow(/already used/);
  expect([await first, await send("host", { op: "list" })]).toEqual([done, done]);
  await expect(send("library", { op: "list" })).rejects.toThrow(/already used/);
});
