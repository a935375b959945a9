import { createStore, entries } from "idb-keyval";
import { expect, test } from "vitest";
import { probeRom } from "../support/roms.ts";
import { useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();

function viewsIn(value) {
  if (ArrayBuffer.isView(value)) return [value];
  return value && typeof value === "object" ? Object.values(value).flatMap(viewsIn) : [];
}

test("no record holds a view of a larger buffer, all of which IndexedDB would store", async () => {
  const call = tab.session("agent");
  tab.disk.set("probe.gb", probeRom("gb"));
  await call("loadMedia", { path: "probe.gb" });
  await call("frame", { op: "stepAndShot", frames: 130 });
  await call("memory", { op: "write", address: 0xa000, hex: "c0de" });
  await call("memory", { op: "snapshot", name: "early", address: 0xc000, length: 32 });
  await call("memory", { op: "search", value: 0x34 });
  await call("state", { op: "save", name: "kept" });
  await call("state", { op: "load", name: "kept" });
  const views = (await entries(createStore("romtab", "records"))).flatMap(([[kind], record]) =>
    viewsIn(record).map((view) => ({ kind, spare: view.buffer.byteLength - view.byteLength })),
  );
  expect(views.length).toBeGreaterThan(5);
  expect(views.filter(({ spare }) => spare > 0)).toEqual([]);
});
