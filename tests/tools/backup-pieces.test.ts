/** A backup of several pieces, on a real disk. */
import { randomBytes } from "node:crypto";
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { localFiles } from "../../relay/local/files/local-files.ts";
import { answerOf } from "../../worker/base/calls/outcome.ts";
import { sha1Hex } from "../../worker/base/hash.ts";
import { limits } from "../../worker/base/limits.ts";
import { Batch } from "../../worker/engine/storage/database.ts";
import { roms } from "../../worker/engine/storage/records.ts";
import { isBackup } from "../../worker/workspace/library/backup.ts";
import { probeRom } from "../support/roms.ts";
import { scratchFolder } from "../support/scratch.ts";
import { useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const rom = Buffer.concat([probeRom("gba"), randomBytes(2 ** 22)], 2 ** 22);
let calls = 0;

async function setUp() {
  const folder = scratchFolder();
  const path = join(folder, "all.zip");
  await tab.session("agent")("library", { op: "add", name: "large.gba", base64: rom.toString("base64") });
  /** `intercept` sees each request first, and may answer it. */
  const library = async (op, intercept = () => {}) => {
    const disk = localFiles(folder);
    const id = `backup ${++calls}`;
    const call = { id, resend: false, tool: "library", args: { op, path }, session: "agent", role: "owner" };
    return answerOf(
      await tab.workspace.call(call, { file: async (asked) => intercept(asked, id) ?? disk(asked) }),
    );
  };
  return { folder, path, library };
}

test("it moves in pieces both ways, and another zip reader finds the ROM in it", async () => {
  const { path, library } = await setUp();
  const requests = [];
  const note = (request) => void requests.push(request);
  const { size } = await library("backup", note);
  const pieces = requests.filter(({ op }) => op === "append").map(({ bytes }) => bytes.length);
  expect(pieces).toEqual([...Array(4).fill(limits.pieceBytes), size % limits.pieceBytes]);
  expect(sha1Hex(unzipSync(readFileSync(path))[`roms/${sha1Hex(rom)}.gba`])).toBe(sha1Hex(rom));
  expect([await isBackup(new Blob([readFileSync(path)])), await isBackup(new Blob([rom]))]).toEqual([
    true,
    false,
  ]);

  await tab.wipe();
  requests.length = 0;
  await library("restore", note);
  expect(new Set(requests.map(({ op }) => op))).toEqual(new Set(["readPiece"]));
  expect(rom.equals((await roms.get(sha1Hex(rom))).bytes)).toBe(true);
});

test.each([
  ["a full disk", () => ({ ok: false, status: 507, error: "The disk is full." }), /disk is full/],
  ["a cancellation", (id) => tab.workspace.cancel(id), /cancelled/],
])(
  "%s part of the way leaves the earlier backup as it was, and nothing beside it",
  async (_, fail, message) => {
    const { folder, path, library } = await setUp();
    await library("backup");
    const earlier = readFileSync(path);
    await expect(library("backup", ({ offset }, id) => (offset > 0 ? fail(id) : undefined))).rejects.toThrow(
      message,
    );
    expect([readFileSync(path).equals(earlier), readdirSync(folder)]).toEqual([true, ["all.zip"]]);
  },
);

test("a file that appears at the path meanwhile is not replaced", async () => {
  const { path, library } = await setUp();
  const appear = ({ op }) => void (op === "finish" && writeFileSync(path, "mine"));
  await expect(library("backup", appear)).rejects.toThrow(/did not write it/);
  expect(readFileSync(path, "utf8")).toBe("mine");
});

test("a backup that changes while it is read is refused as that, and not as damaged", async () => {
  const { path, library } = await setUp();
  await library("backup");
  await tab.wipe();
  let reads = 0;
  const change = () => void (++reads === 6 && appendFileSync(path, "x"));
  await expect(library("restore", change)).rejects.toThrow(/changed while it was being read/);
  expect(await roms.keys()).toEqual([]);
});

test("the backup of a library that has lost a ROM still restores", async () => {
  const { library } = await setUp();
  await Batch.of((batch) => roms.delete(batch, sha1Hex(rom)));
  await library("backup");
  await tab.wipe();
  expect((await library("restore")).games).toBe(1);
  expect(await roms.keys()).toEqual([]);
});
