/** What is parsed and then stored or run must also leave the machine and the library in working order. */
import { decode, encode } from "@msgpack/msgpack";
import { base64urlnopad } from "@scure/base";
import fc from "fast-check";
import { deflateSync, inflateSync, strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { expect, test } from "vitest";
import { sha1Hex } from "../../worker/base/hash.ts";
import { CHEATS, VARIABLES } from "../support/samples.ts";
import { useWorkspace } from "../support/workspace.ts";
import { damagedBytes, damagedJson, damagedText, damagedValue, fuzz } from "./damage.ts";

const tab = useWorkspace();

/** Any failure here is a bug, and no refusal. */
async function expectToWork(...calls) {
  for (const [tool, args] of calls)
    await expect(tab.session("agent")(tool, args), tool).resolves.toBeDefined();
}
const STEP = ["frame", { op: "step" }];

function withFile(tool, args) {
  return async (bytes) => {
    tab.disk.set("file", bytes);
    await tab
      .session("agent")(tool, { ...args, path: "file" })
      .finally(() => expectToWork(STEP));
  };
}

/** A run with most kinds of event, a mark and a branch. */
async function played() {
  const call = await tab.playing("agent", "nes", 10);
  await call("input", { op: "press", buttons: ["a"], frames: 2 });
  await call("timeline", { op: "seek", frame: 11 });
  await call("memory", { op: "write", address: 0x14, hex: "5a" });
  await call("cheats", { op: "apply", code: "0016:00+C000:01" });
  await call("romPatch", { op: "write", offset: 16, hex: "01" });
  await call("host", { op: "reset" });
  await call("timeline", { op: "mark", name: "here" });
  return call;
}

test("a cheat file", async () => {
  await tab.playing();
  await fuzz(damagedText(CHEATS), withFile("cheats", { op: "import" }));
});

test("a file of variables", async () => {
  await tab.playing();
  await fuzz(fc.oneof(damagedJson(VARIABLES), damagedText(VARIABLES)), withFile("symbols", { op: "load" }));
});

test("an expression", async () => {
  const call = await tab.playing();
  const texts = damagedText(
    "u8[0x10] + min(s16[$12 >> 1], bcd(frame)) * -3 % 2 ? !changed(u32[0]) : ~0b1 / 1",
  );
  await fuzz(texts, (bytes) => call("memory", { op: "evaluate", expressions: [strFromU8(bytes)] }));
});

test("a state file", async () => {
  await (await tab.playing())("state", { op: "export", path: "state" });
  const parts = unzipSync(tab.disk.get("state"));
  const manifest = strFromU8(parts["state.json"]);
  const withManifest = (bytes) => zipSync({ ...parts, "state.json": bytes }, { level: 0 });
  const files = fc.oneof(
    damagedBytes(tab.disk.get("state")),
    fc.oneof(damagedJson(manifest), damagedText(manifest)).map(withManifest),
  );
  await fuzz(files, withFile("state", { op: "import" }), 0.5);
});

test("a replay link", async () => {
  const call = await played();
  const [site, text] = (await call("timeline", { op: "link" })).link.split("#run=");
  const packed = base64urlnopad.decode(text);
  const runs = fc.oneof(damagedBytes(packed), {
    arbitrary: damagedJson(strFromU8(inflateSync(packed))).map((json) => deflateSync(json)),
    weight: 5,
  });
  await fuzz(runs, async (bytes) => {
    const link = `${site}#run=${base64urlnopad.encode(bytes)}`;
    await call("timeline", { op: "import", link, timeBudget: 0.2 }).finally(() => expectToWork(STEP));
  });
});

test("a backup", async () => {
  const call = await played();
  await call("state", { op: "save", name: "kept" });
  await call("symbols", { op: "define", name: "counter", address: 0x10 });
  await call("library", { op: "backup", path: "backup" });
  const parts = unzipSync(tab.disk.get("backup"));
  const resealed = (records) => {
    const manifest = strToU8(JSON.stringify({ format: 1, checksum: sha1Hex(records) }));
    return zipSync({ ...parts, "backup.json": manifest, "records.msgpack": records }, { level: 0 });
  };
  const records = parts["records.msgpack"];
  const files = fc.oneof(damagedBytes(tab.disk.get("backup")), damagedBytes(records).map(resealed), {
    arbitrary: damagedValue(decode(records)).map((rows) => resealed(encode(rows))),
    weight: 4,
  });
  await fuzz(
    files,
    async (bytes) => {
      await tab.wipe();
      tab.disk.set("file", bytes);
      await call("library", { op: "restore", path: "file" });
      await expectToWork(
        ["library"],
        ["library", { op: "add", path: "probe.nes" }],
        ["library", { op: "backup" }],
      );
      await call("loadMedia", { rom: "probe.nes", resume: true });
      await expectToWork(STEP, ["state", { op: "list" }], ["symbols"], ["timeline"]);
    },
    0.3,
  );
});
