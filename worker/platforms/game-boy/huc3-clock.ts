/**
 * A HuC3's clock in a save: the seconds that it has counted, then the machine's time, each as 32 bits. In a file it is
 * SameBoy's footer: a Unix time of 64 bits, the minute of the day and the days as 16 bits each, and an alarm.
 */
import { viewOf } from "../../base/bytes.ts";
import { littleEndian } from "../../formats/saves/save-parts.ts";

export const CLOCK_SIZE = 8;
export const FOOTER_SIZE = 17;
const Footer = { STAMP: 0, MINUTES: 8, DAYS: 10 } as const;
const DAY = 86400;

const elapsedOf = (clock: Uint8Array) => viewOf(clock).getUint32(0, true);

/** `baseTime` is Gambatte's record of the time at which the clock read zero. */
export function readClock(baseTime: Uint8Array, now: number): Uint8Array {
  return littleEndian(now - Number(viewOf(baseTime).getBigInt64(0, true)), now);
}

export function writeClock(baseTime: Uint8Array, clock: Uint8Array, now: number): void {
  viewOf(baseTime).setBigInt64(0, BigInt(now - elapsedOf(clock)), true);
}

/** Returns the moment at which the clock read zero. It changes only when the game sets the clock. */
export function settingOf(clock: Uint8Array): Uint8Array {
  return littleEndian(viewOf(clock).getUint32(4, true) - elapsedOf(clock));
}

export function toFooter(clock: Uint8Array, now: number): Uint8Array {
  const footer = new Uint8Array(FOOTER_SIZE);
  const [view, elapsed] = [viewOf(footer), elapsedOf(clock)];
  view.setUint32(Footer.STAMP, now, true);
  view.setUint16(Footer.MINUTES, (elapsed % DAY) / 60, true);
  view.setUint16(Footer.DAYS, elapsed / DAY, true);
  return footer;
}

export function fromFooter(footer: Uint8Array): Uint8Array {
  const view = viewOf(footer);
  const elapsed = view.getUint16(Footer.DAYS, true) * DAY + view.getUint16(Footer.MINUTES, true) * 60;
  return littleEndian(elapsed, view.getUint32(Footer.STAMP, true));
}
