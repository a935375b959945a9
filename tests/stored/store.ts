/** `npx tsx tests/stored/store.ts` stores a library of today's format. It never replaces one. */
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { encode } from "@msgpack/msgpack";
import { gzipSync, strToU8 } from "fflate";
import { createStore, entries } from "idb-keyval";
import { FORMAT_VERSION } from "../../worker/engine/storage/database.ts";
import { probeRom } from "../support/roms.ts";
import { SYMBOL_FILES } from "../support/samples.ts";
import { openWorkspace } from "../support/workspace.ts";
import { folderOf, openStored } from "./open.ts";

const folder = folderOf(FORMAT_VERSION);
mkdirSync(folder);
const tab = openWorkspace();
await tab.wipe();

async function load(platform) {
  const call = tab.session(platform);
  tab.disk.set(`probe.${platform}`, probeRom(platform));
  await call("loadMedia", { path: `probe.${platform}`, machine: platform });
  return call;
}

for (const [platform, save] of [
  ["gb", 0xa000],
  ["genesis", 0xff0040],
]) {
  const call = await load(platform);
  await call("frame", { op: "step", frames: 130 });
  await call("memory", { op: "write", address: save, hex: "c0de" });
  await call("state", { op: "save", name: "kept" });
  await call("input", { op: "press", buttons: ["start"], frames: 4 });
  await call("state", { op: "load", name: "kept" });
  await call("host", { op: "pause" });
}

const genesis = tab.session("genesis");
await genesis("memory", { op: "write", region: "palette", offset: 2, hex: "01c0" });
await genesis("input", { op: "press", buttons: ["x"], frames: 4 });
await genesis("timeline", { op: "export", path: "hardware.romtab-run", includeRom: true });

const call = await load("nes");
tab.disk.set("names.mlb", strToU8(SYMBOL_FILES["mesen.mlb"]));
for (const [tool, args] of [
  ["frame", { op: "step", frames: 130 }],
  ["symbols", { op: "load", path: "names.mlb" }],
  ["symbols", { op: "define", name: "counter", address: 0x10, type: "u8" }],
  ["symbols", { op: "declare", source: "struct Pair { u8 low, high; };" }],
  ["symbols", { op: "comment", address: "counter", text: "It goes up once a frame." }],
  ["memory", { op: "snapshot", name: "early", address: 0, length: 32 }],
  ["memory", { op: "search", value: 0x34 }],
  ["input", { op: "press", buttons: ["a", "up"], frames: 5 }],
  ["timeline", { op: "mark", name: "forked", note: "A note" }],
  ["timeline", { op: "seek", frame: 132 }],
  ["memory", { op: "write", address: 0x14, hex: "5a" }],
  ["input", { op: "press", buttons: ["b"], frames: 5 }],
  ["state", { op: "save", name: "kept" }],
  ["state", { op: "export", path: "nes.romtab-state" }],
  ["regression", { op: "capture", path: "nes.playtest.json" }],
  ["timeline", { op: "export", path: "plain.romtab-run", includeRom: true }],
  ["host", { op: "reset" }],
  ["state", { op: "load", name: "kept" }],
  ["cheats", { op: "apply", code: "0014:07", name: "Seven" }],
  ["romPatch", { op: "write", offset: 16, hex: "01" }],
  ["romPatch", { op: "hook", address: 0xc0bd, asm: "nop" }],
  ["frame", { op: "step", frames: 2 }],
  ["timeline", { op: "export", path: "modded.romtab-run" }],
  ["timeline", { op: "mark", name: "gone" }],
  ["timeline", { op: "unmark", mark: "gone" }],
  ["breakpoint", { op: "add", on: "write", address: 0x10 }],
  ["playtest", { op: "open", prompt: "Try it" }],
  ["disasm", { op: "log" }],
  ["host", { op: "pause" }],
  ["library", { op: "backup", path: "backup.zip" }],
])
  await call(tool, args);
tab.disk.set("link.txt", (await call("timeline", { op: "link", mark: "forked" })).link);
await tab.workspace.close();

// An instrumented core is a cache, and not the project's to commit.
const records = (await entries(createStore("romtab", "records"))).filter(([[kind]]) => kind !== "probedCore");
tab.disk.set("indexeddb.msgpack.gz", gzipSync(encode(records, { ignoreUndefined: true })));
for (const name of ["probe.gb", "probe.genesis", "names.mlb"]) tab.disk.delete(name);
for (const [name, content] of tab.disk) writeFileSync(join(folder, name), content);
writeFileSync(join(folder, "answers.json"), JSON.stringify(await openStored(tab, FORMAT_VERSION)));
await tab.workspace.close();
// The channels that stand in for Workers would keep the process alive.
process.exit();
