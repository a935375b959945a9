/**
 * An MBC3's clock follows its RAM as the footer of VBA, BGB, SameBoy and mGBA: the clock's five registers, their
 * five latched copies, each as 32 bits, and a Unix time of 32 or 64 bits.
 */
import { viewOf } from "../../base/bytes.ts";
import { fields } from "../../cores/gambatte/layout.json";
import { littleEndian } from "../../formats/saves/save-parts.ts";

export const FOOTER_SIZES = [44, 48];
export const STAMP = 40;
const DAY = 86400;
/** The bits of the last register, DH. */
const Dh = { DAY_HIGH: 0x01, HALT: 0x40, CARRY: 0x80 } as const;
const { baseTime, haltTime, dataDh } = fields.Rtc;
/** Offsets in Gambatte's `Rtc`, from `baseTime`, when the clock read zero. The latched registers run from DH down. */
export const Rtc = {
  BASE_TIME: 0,
  HALT_TIME: haltTime - baseTime,
  LATCHED: dataDh - baseTime,
  SIZE: dataDh + 5 - baseTime,
};

export function readFooter(rtc: Uint8Array, now: number): Uint8Array {
  const time = (field: number) => Number(viewOf(rtc).getBigInt64(field, true));
  const flags = viewOf(rtc).getUint8(Rtc.LATCHED) & (Dh.HALT | Dh.CARRY);
  const elapsed = (flags & Dh.HALT ? time(Rtc.HALT_TIME) : now) - time(Rtc.BASE_TIME);
  const days = Math.floor(elapsed / DAY);
  const dh = flags | ((days >> 8) & Dh.DAY_HIGH) | (days >= 512 ? Dh.CARRY : 0);
  const running = [elapsed % 60, (elapsed / 60) % 60, (elapsed / 3600) % 24, days & 0xff, dh].map(Math.floor);
  const latched = rtc.slice(Rtc.LATCHED).reverse();
  return littleEndian(...running, ...latched, now, 0);
}

function parse(footer: Uint8Array): { elapsed: number; dh: number; latched: Uint8Array } {
  const registers = footer.filter((_, at) => at % 4 === 0);
  const [seconds = 0, minutes = 0, hours = 0, dayLow = 0, dh = 0] = registers;
  const elapsed = ((dh & Dh.DAY_HIGH) * 256 + dayLow) * DAY + hours * 3600 + minutes * 60 + seconds;
  return { elapsed, dh, latched: registers.slice(5, 9) };
}

/** The footer's timestamp is ignored, because emulated time cannot be compared with wall-clock time. */
export function writeFooter(rtc: Uint8Array, footer: Uint8Array, now: number): void {
  const { elapsed, dh, latched } = parse(footer);
  viewOf(rtc).setBigInt64(Rtc.BASE_TIME, BigInt(now - elapsed), true);
  viewOf(rtc).setBigInt64(Rtc.HALT_TIME, BigInt(now), true);
  // The core has one DH for the running and the latched clock, so it gets the running one, which holds the flags.
  rtc.set([dh, ...latched.reverse()], Rtc.LATCHED);
}

/** Returns what only the game changes: the moment at which a running clock read zero, or a halted clock's time. */
export function settingOf(footer: Uint8Array): Uint8Array {
  const { elapsed, dh } = parse(footer);
  const setting = dh & Dh.HALT ? elapsed : viewOf(footer).getUint32(STAMP, true) - elapsed;
  return littleEndian(setting, dh & Dh.HALT);
}
