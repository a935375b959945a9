/** A call's own result says what did not go as on the console. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { buildingAgent } from "../support/building.ts";
import { FAULT_AT, faultingAlways, faultingOnStart } from "../support/faulty-roms.ts";
import { probeRom } from "../support/roms.ts";
import { scratchFolder } from "../support/scratch.ts";
import { slowTest } from "../support/tier.ts";
import { peek, useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const call = tab.session("agent");
const oddWrite = {
  kind: "addressError",
  pc: `0x${FAULT_AT.toString(16)}`,
  romOffset: `0x${FAULT_AT.toString(16)}`,
  bank: 0,
  instruction: "move.w d0, ($ff1001).l",
  address: "0xFF1001",
};

async function playing(rom, more = {}) {
  await tab.load(call, "game.gen", rom, { ...more });
  expect((await call("frame", { op: "step", frames: 10 })).caveats).toBeUndefined();
}

test("an odd word access is told once, fails verify from then on, and fails a regression check that does not allow it", async () => {
  await playing(faultingOnStart());
  expect((await call("frame", { op: "verify", frames: 4 })).verdict).not.toMatch(/crash/);
  await call("input", { op: "set", buttons: ["start"] });
  const ahead = await call("frame", { op: "verify", frames: 4 });
  expect(ahead).toMatchObject({ caveats: [{ ...oddWrite, frame: 12 }], causes: [{ cause: "crashed" }] });
  expect(ahead.verdict).toMatch(/^The game would crash on a console.*\$007012.*\$FF1001/);

  expect((await call("frame", { op: "step", frames: 1 })).caveats).toBeUndefined();
  expect((await call("frame", { op: "step", frames: 20 })).caveats).toMatchObject([
    { ...oddWrite, frame: 12 },
  ]);
  await call("input", { op: "set", buttons: [] });
  const counter = await peek(call, 0xff0010);
  expect((await call("frame", { op: "step", frames: 5 })).caveats).toBeUndefined();
  expect(await peek(call, 0xff0010)).toBe(counter + 5);

  await call("regression", { op: "capture", path: "odd.json", picture: false, expect: ["u8[0xff0010]"] });
  const checked = await call("regression", { op: "check", path: "odd.json" });
  expect(checked).toMatchObject({
    passed: true,
    notes: [expect.stringMatching(/^Frame 12: .*\$007012.*\$FF1001/)],
  });

  const check = (header) => {
    const steps = [{ frames: 10 }, { frames: 5, buttons: ["start"] }];
    tab.disk.set("own.json", Buffer.from(JSON.stringify({ rom: "game.gen", steps, ...header })));
    return call("regression", { op: "check", path: "own.json" });
  };
  expect((await check({ format: 2 })).failures).toMatchObject([{ kind: "crash", frame: 12, step: 2 }]);
  expect(await check({ format: 1 })).toMatchObject({
    passed: true,
    notes: expect.arrayContaining([expect.stringMatching(/plays without .*romtab_pads/)]),
  });

  await tab.reload();
  expect(await call("frame", { op: "verify", frames: 2 })).toMatchObject({ caveats: [oddWrite] });
  await call("timeline", { op: "seek", frame: 5 });
  expect((await call("frame", { op: "verify", frames: 2 })).caveats).toBeUndefined();
});

slowTest("an address that freezes a console is told, to the page too", async () => {
  // move.w d0, $800000
  await playing(faultingOnStart([0x33, 0xc0, 0x00, 0x80, 0x00, 0x00]));
  const { caveats } = await call("input", { op: "press", buttons: ["start"] });
  expect(caveats).toMatchObject([{ kind: "lockup", frame: 12, pc: oddWrite.pc }]);
  expect(tab.workspace.registry.require("agent").status.value.caveat).toBe(caveats[0].message);
});

slowTest("the explorer goes on past an odd access, and leaves a branch that leads to it", async () => {
  await playing(faultingOnStart());
  const { caveats, findings } = await call("explore", { frames: 120, buttons: ["start"], coverage: false });
  expect([caveats, findings]).toMatchObject([[oddWrite], []]);
  const [{ branch, frame }] = caveats;
  expect((await call("timeline", { op: "seek", branch, frame: frame - 1 })).caveats).toBeUndefined();
  expect((await call("timeline", { op: "seek", branch, frame })).caveats).toMatchObject([
    { ...oddWrite, frame },
  ]);
});

slowTest("a build that a console would not survive fails, run afresh or reloaded", async () => {
  const folder = scratchFolder();
  const { call } = buildingAgent(tab, folder);
  function build(rom, args) {
    writeFileSync(join(folder, "linked.dat"), rom);
    return call("build", { path: ".", ...args });
  }
  writeFileSync(join(folder, "Makefile"), "game.gen: FORCE\n\tcp linked.dat game.gen\nFORCE:\n");
  expect((await build(faultingOnStart(), { op: "run", frames: 10 })).verdict).not.toMatch(/crash/);
  expect(await build(faultingAlways(), { op: "reload" })).toMatchObject({ caveats: [oddWrite] });
  expect(await build(faultingAlways(), { op: "run", frames: 10 })).toMatchObject({
    verdict: expect.stringMatching(/would crash/),
    caveats: [oddWrite],
  });
});

test("a Genesis pad has three buttons until another is pressed, unless the header asks for six", async () => {
  // The probe's third read of a pad: mode, x, y and z of six buttons, or the directions again of three.
  const [EXTRA, NONE_DOWN, LOWEST_DOWN, X_DOWN] = [0xff001a, 0x0f, 0x0e, 0x0b];
  async function seenWith(buttons) {
    const { caveats } = await call("input", { op: "sequence", steps: [{ buttons, frames: 1 }] });
    return [await peek(call, EXTRA), caveats?.map(({ kind }) => kind)];
  }
  await playing(probeRom("genesis"));
  expect(await seenWith(["up"])).toEqual([LOWEST_DOWN, undefined]);
  expect(await seenWith(["x"])).toEqual([X_DOWN, ["padChanged"]]);
  await call("host", { op: "reset" });
  await call("frame", { op: "step", frames: 10 });
  expect(await seenWith(["up"])).toEqual([NONE_DOWN, undefined]);
  await call("host", { op: "reset", hard: true });
  await call("frame", { op: "step", frames: 10 });
  expect(await seenWith(["up"])).toEqual([LOWEST_DOWN, undefined]);

  await playing(probeRom("genesis").with(0x191, 0x36));
  expect(await seenWith(["up"])).toEqual([NONE_DOWN, undefined]);
  await playing(probeRom("genesis"), { coreOptions: { romtab_pads: "3 buttons" } });
  for (const button of ["x", "z"]) expect(await seenWith([button])).toEqual([NONE_DOWN, ["buttonUnseen"]]);
  await expect(playing(probeRom("genesis"), { coreOptions: { romtab_pads: "6 button" } })).rejects.toThrow(
    /6 buttons/,
  );
});

slowTest("each reset of a PC Engine says that it cleared RAM", async () => {
  await tab.playing("agent", "pce", 2);
  for (const _ of [1, 2])
    expect((await call("host", { op: "reset" })).caveats).toMatchObject([{ kind: "resetClearedRam" }]);
  expect((await call("host", { op: "reset", hard: true })).caveats).toBeUndefined();
});
