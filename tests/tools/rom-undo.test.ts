import { expect, test } from "vitest";
import { romPatchOf } from "../support/hooking.ts";
import { peek, useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const SPARE = 0x7000;

const spare = async (rom) => (await rom("read", { offset: SPARE, length: 3 })).hex;

test("edits are undone and redone one by one, across a reload and a boot", async () => {
  const call = await tab.playing("agent", "gb");
  const rom = romPatchOf(call);
  const original = await spare(rom);
  await expect(rom("undo")).rejects.toThrow(/no edit to undo/);
  await rom("write", { offset: SPARE, hex: "112233" });
  await rom("write", { offset: SPARE + 1, hex: "aa" });
  await rom("write", { offset: SPARE + 1, hex: "aa" });
  await rom("revert");
  await tab.reload();
  expect(await rom("undo")).toMatchObject({ edit: "revert", changed: 3, left: 2, live: true });
  await rom("boot");
  expect(await rom("undo")).toMatchObject({ edit: expect.stringMatching(/^write at 0x7001/), left: 1 });
  expect([await spare(rom), await peek(call, SPARE + 1)]).toEqual(["112233", 0x22]);
  await rom("undo");
  // The checksums that the boot fixed have gone back too.
  expect([await spare(rom), (await rom("info")).changed]).toEqual([original, 0]);
  await rom("redo");
  await rom("redo");
  expect(await spare(rom)).toBe("11aa33");

  await rom("undo");
  await rom("write", { offset: SPARE, hex: "55" });
  await expect(rom("redo")).rejects.toThrow(/nothing to redo/);
  const { removed } = await call("library", { op: "history" });
  await call("library", { op: "recover", id: removed[1].id });
  expect(await spare(rom)).toBe("55aa33");
  expect((await rom("undo")).edit).toBe("recovery from the bin");
});

test("another session's edit is undone only on purpose", async () => {
  const ann = await tab.playing("ann");
  const { machine } = await ann("romPatch", { op: "write", offset: SPARE, hex: "112233" });
  const bob = (op, args) => tab.session("bob")("romPatch", { op, machine, ...args });
  await expect(bob("undo")).rejects.toThrow(/write at .* made by another session.*"force"/);
  expect(await spare(bob)).toBe("112233");
  expect(await bob("undo", { force: true })).toMatchObject({ changed: 3 });
  await expect(ann("romPatch", { op: "redo" })).rejects.toThrow(/undone by another session/);
});
