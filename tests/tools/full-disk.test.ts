import { createStore, entries } from "idb-keyval";
import { afterEach, expect, test, vi } from "vitest";
import { eventually, personAt } from "../support/person.ts";
import { probeRom } from "../support/roms.ts";
import { peek, usePlayingAgent } from "../support/workspace.ts";

const { tab, call } = usePlayingAgent();
const person = personAt(tab);
const everything = () => entries(createStore("romtab", "records"));

/** As a browser does it: the writes are accepted, and then their transaction aborts. */
function failWrites(name = "QuotaExceededError") {
  const { put } = IDBObjectStore.prototype;
  vi.spyOn(IDBObjectStore.prototype, "put").mockImplementation(function (...args) {
    const request = put.apply(this, args);
    request.onsuccess = () => this.transaction._abort(name);
    return request;
  });
}

afterEach(() => vi.restoreAllMocks());

test("each change is refused plainly and leaves no trace, while reading and exporting still work", async () => {
  await call("state", { op: "save", name: "kept" });
  await call("library", { op: "backup", path: "all.zip" });
  tab.disk.set("new.gb", probeRom("gb"));
  const [stored, counter] = [await everything(), await peek(call, 0x10)];
  failWrites();
  for (const [tool, args] of [
    ["frame", { op: "step", frames: 200 }],
    ["memory", { op: "write", address: 0x6000, hex: "42" }],
    ["state", { op: "save", name: "kept" }],
    ["playtest", { op: "open", prompt: "Try" }],
    ["playtest", { op: "note", note: "Odd" }],
    ["host", { op: "fork" }],
    ["loadMedia", { path: "new.gb" }],
    ["library", { op: "restore", path: "all.zip" }],
  ]) {
    await expect(call(tool, args), tool).rejects.toMatchObject({
      status: 507,
      message: expect.stringMatching(/storage is full/),
    });
  }
  expect(await peek(call, 0x10)).toBe(counter);
  expect((await call("state", { op: "export", path: "rescue.state" })).frame).toBe(20);
  expect((await call("library", { op: "backup", path: "rescue.zip" })).games).toBe(1);
  expect(await everything()).toEqual(stored);
  vi.restoreAllMocks();
  await call("frame", { op: "step", frames: 3 });
  await tab.reload();
  expect(await peek(call, 0x10)).toBe(counter + 3);
});

test("play stops with a message, can still be exported, and is stored once there is room", async () => {
  failWrites();
  await person.call("host", { op: "resume" });
  await eventually(() => person.slot().fault.value).toMatch(/storage is full/);
  const { frame, running } = await person
    .call("state", { op: "export", path: "rescue.state" })
    .then(() => person.call("host"));
  expect([frame > 20, running]).toEqual([true, false]);
  await expect(call("host")).rejects.toThrow(/storage is full/);
  vi.restoreAllMocks();
  await tab.reload();
  expect(await call("host")).toMatchObject({ frame, meanwhile: { fromFrame: 20 } });
});

test("another failure of storage is not blamed on the core", async () => {
  failWrites("UnknownError");
  await expect(call("frame", { op: "step" })).rejects.toThrow(/^The browser could not write to its storage/);
});
