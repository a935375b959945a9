/** Puts a candidate into the words and types that other calls take. */

import { formatAddress, hexDigits } from "../../base/hex.ts";
import { describePlace } from "../../base/memory/areas.ts";
import type { Bus } from "../../base/memory/bus.ts";
import { lengthOf, type Reading } from "./encodings.ts";
import type { Ranked } from "./rank.ts";

function describeScale(scale: number): string {
  return scale === 1 ? "" : scale > 1 ? ` times ${scale}` : ` divided by ${Math.round(1 / scale)}`;
}

/** `type` and `endian` are as `symbols define` takes them. `encoding` says what they leave out. */
export function describeReading({ encoding, bias }: Reading, bus: Bus) {
  const { format, size, isHighFirst, stride, scale, step } = encoding;
  const isPlainDigits = bias === 0 && step === 1 && stride === 1 && isHighFirst;
  if (format === "digits" && !isPlainDigits) {
    const parts = [
      size === 1 ? "A digit" : `${size} digits, the ${isHighFirst ? "highest" : "lowest"} first`,
      stride > 1 && `${stride} bytes apart`,
      (bias > 0 || step > 1) && `with 0 as 0x${hexDigits(bias)} and 1 as 0x${hexDigits(bias + step)}`,
    ];
    const scaled = scale === 1 ? "" : ` The screen shows that${describeScale(scale)}.`;
    return {
      type: size === 1 ? "u8" : `uint8_t[${lengthOf(encoding)}]`,
      encoding: `${parts.filter(Boolean).join(", ")}.${scaled}`,
    };
  }
  const bits = size * 8;
  const type = {
    unsigned: `u${bits}`,
    signed: `s${bits}`,
    bcd: size === 1 ? "bcd" : `bcd${bits}`,
    digits: size === 1 ? "u8" : `digits${size}`,
  }[format];
  const order = isHighFirst ? "big" : "little";
  const shifted = bias === 0 ? "it" : `it ${bias < 0 ? "plus" : "minus"} ${Math.abs(bias)}`;
  const shown =
    scale < 0
      ? `${bias} minus it`
      : `${shifted}${bias !== 0 && scale !== 1 ? "," : ""}${describeScale(scale)}`;
  return {
    type,
    endian: size > 1 && format !== "digits" && order !== bus.endian ? order : undefined,
    encoding: shown === "it" ? undefined : `The screen shows ${shown}.`,
  };
}

export function nameOf({ region, reading }: Ranked, bus: Bus): string {
  return describePlace(bus, region, reading.offset).address ?? `${region} ${formatAddress(reading.offset)}`;
}

export function describeEvidence({ trial, copyOf, history: { changeCount } }: Ranked, bus: Bus): string {
  const changes = `It changed ${changeCount === 1 ? "once" : `${changeCount} times`}.`;
  if (copyOf) return `${changes} It is a copy of ${nameOf(copyOf, bus)}.`;
  if (!trial) return changes;
  const screen = {
    nothing: "does not show on the screen",
    number: "changes a small part of the screen that stays in place",
    small: "changes a small part of the screen",
    more: "changes much of the screen",
  }[trial.screen];
  return `${changes} The game ${trial.counts ? "counts in it" : "sets it outright, as it would a copy"}, and another value ${screen}.`;
}
