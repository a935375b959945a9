import { concatBytes } from "@noble/hashes/utils.js";
import { strToU8, zipSync } from "fflate";
import { expect } from "vitest";
import { alertSaying, SLOW } from "../support/page.ts";
import { drop } from "../support/page-files.ts";
import { probeRom } from "../support/roms.ts";
import { IPS, SYMBOL_FILES } from "../support/samples.ts";
import { hasSaves, saveFile, savingRom } from "../support/saving.ts";
import { setUp } from "../support/site.ts";
import { slowTest } from "../support/tier.ts";

slowTest("a dropped archive gives what its loose files would, and says what it leaves out", async () => {
  const { page, call } = await setUp();
  const read = (address) =>
    call("memory", { op: "read", address, length: 1, machine: "m1" }).then(({ hex }) => hex, String);
  const rom = { "r/game.nes": savingRom() };
  await drop(page, { "two.zip": zipSync({ ...rom, "a.ips": IPS, "b.ips": IPS }) });
  await alertSaying(page, /Left out the patches/).waitFor();
  expect(await read(0x8000)).toBe("b0");

  const symbols = strToU8(SYMBOL_FILES["wla.sym"]);
  await drop(page, {
    "Game (E).zip": zipSync({
      ...rom,
      "r/labels.sym": symbols,
      "r/game.sav": saveFile(0x11),
      "hard.ips": IPS,
    }),
  });
  await expect.poll(() => read("start-0x400a"), SLOW).toBe("99");
  await hasSaves(page, { game: 0x11 });
  expect(Math.round((await call("host", { machine: "m1" })).fps)).toBe(50);

  await drop(page, { "patch.zip": zipSync({ "other.ips": IPS.with(10, 0x77), "readme.txt": symbols }) });
  await expect.poll(() => read(0x8000), SLOW).toBe("77");

  await drop(page, { "a.fds": concatBytes(strToU8("FDS\x1a"), probeRom("nes")), "b.txt": symbols });
  await alertSaying(page, /Famicom Disk System/).waitFor();
});
