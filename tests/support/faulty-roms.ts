import { readFileSync } from "node:fs";
import { join } from "node:path";
import { probeRom, ROOT } from "./roms.ts";

export const FAULT_AT = 0x7012;
const VBLANK_VECTOR = 0x78;
/** move.w d0, $FF1001 */
const ODD_WRITE = [0x33, 0xc0, 0x00, 0xff, 0x10, 0x01];

/** The Genesis probe, whose vblank handler first runs six bytes of `code` if it last saw Start down. */
export function faultingOnStart(code = ODD_WRITE) {
  const rom = probeRom("genesis");
  const handler = [...rom.subarray(VBLANK_VECTOR, VBLANK_VECTOR + 4)];
  // tst.b counter, beq.s past; btst #5, pads + 1, bne.s past.
  const guards = [0x4a, 0x39, 0, 0xff, 0, 0x10, 0x67, 16, 0x08, 0x39, 0, 5, 0, 0xff, 0, 0x19, 0x66, 6];
  const start = FAULT_AT - guards.length;
  rom.set([...guards, ...code, 0x4e, 0xf9, ...handler], start);
  rom.set([0, 0, start >> 8, start & 0xff], VBLANK_VECTOR);
  return rom;
}

/** The same with a NOP for its last branch, so it faults whatever is pressed. */
export function faultingAlways() {
  return faultingOnStart()
    .with(FAULT_AT - 2, 0x4e)
    .with(FAULT_AT - 1, 0x71);
}

/** Serves a page the real NES core, with seven bytes of WebAssembly where the game first reads a pad. */
export async function plantInCore(page, code) {
  const body = readFileSync(join(ROOT, "public/cores/fceumm.wasm"));
  body.set(code, body.indexOf(Buffer.from([0x41, 16, 0x41, 1, 0x3a, 0, 0])));
  await page
    .context()
    .route(/fceumm\.wasm/, (route) => route.fulfill({ body, contentType: "application/wasm" }));
}
