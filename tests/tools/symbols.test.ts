import { expect, test } from "vitest";
import { useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();

test("a variable works in addresses and expressions, on every machine of its game, after a reload", async () => {
  const [call, other] = [await tab.playing(), await tab.playing("other")];
  await other("memory", { op: "write", address: 0x300, hex: "990100" });
  await call("symbols", { op: "define", name: "score", address: "$300", type: "BCD24" });
  expect((await other("memory", { op: "evaluate", expressions: ["score", "u8[score + 1]"] })).values).toEqual(
    [199, 1],
  );
  await tab.reload();
  expect(await other("memory", { op: "read", address: "score+1", length: 1 })).toMatchObject({
    address: "0x0301",
    hex: "01",
  });
  await expect(call("runUntil", { condition: "scor > 1" })).rejects.toThrow(/Did you mean "score"/);
  await expect(call("symbols", { op: "define", name: "my score", address: 0 })).rejects.toThrow(
    /cannot be a name/,
  );
  await expect(call("symbols", { op: "define", name: "far", address: 0x10000, type: "u8" })).rejects.toThrow(
    /outside the 2A03/,
  );
  await call("symbols", { op: "remove", name: "score" });
  expect((await other("symbols")).symbols).toEqual([]);
});

test("stable-retro's types and byte orders are kept", async () => {
  const call = await tab.playing("agent", "genesis");
  await call("memory", { op: "write", address: 0xff8000, hex: "12f40307" });
  const at = (offset, type, more) => ({ address: 0xff8000 + offset, type, ...more });
  const info = {
    big: at(0, ">u2"),
    little: at(0, "<u2"),
    signed: at(1, "|i1"),
    coins: at(0, "|d1"),
    digits: at(2, ">n2"),
    "low-bits": at(1, "|u1", { mask: 7 }),
    odd: at(0, "><u4"),
  };
  tab.disk.set(
    "data.json",
    new TextEncoder().encode(`\ufeff${JSON.stringify({ info }, null, 2).replaceAll("\n", "\r\n")}`),
  );
  expect(await call("symbols", { op: "load", path: "data.json" })).toMatchObject({
    count: 6,
    notes: [expect.stringMatching(/"odd"/)],
  });
  const values = Object.fromEntries((await call("symbols")).symbols.map(({ name, value }) => [name, value]));
  expect(values).toEqual({ big: 0x12f4, little: 0xf412, signed: -12, coins: 12, digits: 37, low_bits: 4 });
});
