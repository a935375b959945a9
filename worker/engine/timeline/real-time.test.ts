import "fake-indexeddb/auto";
import { afterEach, expect, test, vi } from "vitest";
import { boot } from "../../../tests/support/cores.ts";
import { probeRom } from "../../../tests/support/roms.ts";
import { BOOT_TIME } from "../../cores/libretro/core.ts";
import { gb } from "../../platforms/game-boy/index.ts";
import { exportedSave } from "../saves/save-file.ts";
import { followRealTime, realTimeOf } from "./real-time.ts";
import { Timeline } from "./timeline.ts";

const DAY_MS = 86_400_000;
const NOW = Date.UTC(2031, 4, 5, 12);
const RAM_SIZE = 0x8000;

afterEach(() => vi.useRealTimers());

async function poweredOn(id, { bytes: battery = new Uint8Array(), clock = BOOT_TIME, realTime } = {}) {
  return Timeline.open({ id, battery, clock, realTime }, await boot(gb, probeRom("gb")));
}

function footerOf(save) {
  const words = new Uint32Array(save.slice(RAM_SIZE).buffer);
  return { days: words[3], dated: words[10] * 1000 };
}

test("a person's stored save has gone on by the time since, and an export is dated today", async () => {
  vi.useFakeTimers({ toFake: ["Date"], now: NOW });
  const first = await poweredOn("first");
  expect([realTimeOf(first), footerOf(exportedSave(first))]).toEqual([undefined, { days: 0, dated: NOW }]);
  followRealTime(first, 0);
  for (let frame = 0; frame < 6; frame++) first.step();
  expect(realTimeOf(first)).toBe(NOW + 100);
  const { emulator } = first;
  const stored = { bytes: emulator.readBattery(), clock: emulator.core.clock, realTime: realTimeOf(first) };

  const later = NOW + 5 * DAY_MS + 1000;
  vi.setSystemTime(later);
  const second = await poweredOn("second", stored);
  expect(footerOf(exportedSave(second))).toEqual({ days: 5, dated: later });
  expect(footerOf(second.emulator.readBattery()).days).toBe(0);
  followRealTime(second, 2000);
  expect([footerOf(second.emulator.readBattery()).days, realTimeOf(second)]).toEqual([5, later]);
  expect(second.emulator.saveData()).toEqual(emulator.saveData());
});
