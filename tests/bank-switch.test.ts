/** `emulator.bus` follows a bank switch, or a region that moves, with no call from its reader. */

import { hex } from "@scure/base";
import { expect, test } from "vitest";
import { EVERYWHERE } from "../worker/cores/instrumentation/tracer.ts";
import { BUS } from "../worker/engine/emulator/store.ts";
import { IO_SPACE } from "../worker/formats/instructions/instruction.ts";
import { platformById } from "../worker/platforms/index.ts";
import { boot, runFrames } from "./support/cores.ts";
import { probeRom } from "./support/roms.ts";

const [HEADER, BANK, WINDOW] = [16, 0x4000, 0x8000];
/** Each UxROM bank starts with its own number. The game selects the bank that byte 0 of RAM names, for ever. */
function switchingRom() {
  const rom = new Uint8Array(HEADER + 4 * BANK).fill(0xff, HEADER);
  rom.set([0x4e, 0x45, 0x53, 0x1a, 4, 0, 0x20]);
  for (const bank of [0, 1, 2, 3]) rom[HEADER + bank * BANK] = bank;
  // LDA $00; STA $C100; JMP $C010
  rom.set([0xa5, 0x00, 0x8d, 0x00, 0xc1, 0x4c, 0x10, 0xc0], HEADER + 3 * BANK + 0x10);
  rom.set([0x10, 0xc0], rom.length - 4);
  return rom;
}

test("the bus follows a mapper after a frame, after a write to it, and inside a watcher", async () => {
  const emulator = await boot(platformById("nes"), switchingRom());
  const bank = () => emulator.bus.readByte(WINDOW);
  const askFor = (wanted) => emulator.poke({ region: "ram", offset: 0, bytes: Uint8Array.of(wanted) });
  askFor(0);
  runFrames(emulator, 4);

  askFor(1);
  expect(bank()).toBe(0);
  emulator.runFrame();
  expect(bank()).toBe(1);

  emulator.poke({ region: BUS, offset: 0xc100, bytes: Uint8Array.of(2), acts: true });
  expect(bank()).toBe(2);

  await emulator.debug.load();
  const [seen, seenQuickly] = [new Set(), new Set()];
  const instruction = (_cpu, index) => {
    if (index > 8) return;
    seen.add(bank());
    seenQuickly.add(emulator.debug.quickBus.readByte(WINDOW));
  };
  emulator.debug.watch({ pcs: EVERYWHERE, instruction });
  emulator.runFrame();
  expect([...seen, ...seenQuickly]).toEqual([2, 1, 2, 1]);
});

// A bus looks most banks up as it reads, but fixes its regions when it is built. Only this test sees a stale one.
test("the bus follows a sprite table that moves in a frame, by a write to the VDP, and inside a watcher", async () => {
  const rom = probeRom("sms").slice();
  // Waits for byte 0 of RAM to be set, sends it to VDP register 5, and clears it.
  rom.set(hex.decode("3a00c0b728fad3bf3e85d3bfaf3200c018ee"));
  const emulator = await boot(platformById("sms"), rom);
  const table = () =>
    emulator.bus.region("oam").bytes.byteOffset - emulator.bus.region("vram").bytes.byteOffset;
  const askFor = (wanted) => emulator.poke({ region: "ram", offset: 0, bytes: Uint8Array.of(wanted >> 7) });
  askFor(0x100);
  runFrames(emulator, 2);

  askFor(0x200);
  expect(table()).toBe(0x100);
  emulator.runFrame();
  expect(table()).toBe(0x200);

  for (const byte of [0x300 >> 7, 0x85])
    emulator.poke({ region: BUS, offset: IO_SPACE + 0xbf, bytes: Uint8Array.of(byte), acts: true });
  expect(table()).toBe(0x300);

  await emulator.debug.load();
  askFor(0x400);
  const seen = new Set();
  emulator.debug.watch({ pcs: EVERYWHERE, instruction: (_cpu, index) => index < 16 && seen.add(table()) });
  emulator.runFrame();
  expect([...seen]).toEqual([0x300, 0x400]);
});
