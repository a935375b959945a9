import { expect, test } from "vitest";
import { boot, runFrames } from "../../../tests/support/cores.ts";
import { probeRom } from "../../../tests/support/roms.ts";
import { startingOptions } from "../contract/starting-options.ts";
import { gb, gbc } from "./index.ts";

/** ld sp, $C008; push af; push bc; push de; push hl; jr @ */
const PUSH_ALL = [0x31, 0x08, 0xc0, 0xf5, 0xc5, 0xd5, 0xe5, 0x18, 0xfe];

test.each([
  ["a new run", gbc, true, "1180 0000 ff56 000d"],
  ["a run that was stored without the option", gbc, false, "11b0 0013 00d8 014d"],
  ["a new run on the original Game Boy", gb, true, "01b0 0013 00d8 014d"],
])("AF, BC, DE and HL at the start of %s, and after a reset", async (_, platform, isNew, expected) => {
  const bytes = probeRom("gbc");
  bytes.set([0xc3, 0x50, 0x01], 0x100);
  bytes.set(PUSH_ALL, 0x150);
  const { coreOptions } = await startingOptions({ platform, bytes });
  const emulator = await boot(platform, bytes, isNew ? coreOptions : {});
  const pushed = () => {
    runFrames(emulator, 2);
    const stack = Buffer.from(emulator.bus.region("ram").bytes.slice(0, 8)).reverse();
    return stack.toString("hex").match(/..../g).join(" ");
  };
  expect(pushed()).toBe(expected);
  emulator.pressReset();
  expect(pushed()).toBe(expected);
});
