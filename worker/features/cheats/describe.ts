/** Describes what a cheat does, or why it has no effect. */

import { formatAddress, hexDigits } from "../../base/hex.ts";
import type { Emulator } from "../../engine/emulator/emulator.ts";
import { liveBytes } from "../../engine/emulator/rom-edits.ts";
import { bytesOf, isWritable, readCell } from "../../engine/emulator/run-effects.ts";
import type { Cell, Cheat, Effect, RomCode } from "../../formats/cheats/effect.ts";

const MOST_TOLD = 4;
const OPERATORS = { set: "=", add: "+=", or: "|=", and: "&=" };
const TESTS = { eq: "==", ne: "!=", lt: "<", gt: ">", le: "<=", ge: ">=", slt: "<", sgt: ">", any: "&" };

export interface CheatReport {
  code: string;
  name?: string;
  format: string;
  status: "on" | "off" | "partly on" | "no effect";
  does?: string[];
  notes?: string[];
}

/** A note on one part of a cheat. If it `fails`, that part has no effect on the machine as it is now. */
type Remark = { fails: boolean; text: string } | undefined;

const hex = (value: number, size = 1) => `0x${hexDigits(value, 2 * size).slice(-2 * size)}`;
const placeOf = ({ region, address }: Pick<Cell, "region" | "address">) =>
  `${region ? `${region}@` : ""}${formatAddress(address)}`;
const romPlaceOf = ({ address, offsets }: RomCode) =>
  placeOf(address === undefined ? { region: "rom", address: offsets[0] ?? 0 } : { address });

function tellRom(code: RomCode): string {
  return `ROM ${romPlaceOf(code)} = ${hex(code.value)}${code.compare === undefined ? "" : ` where it is ${hex(code.compare)}`}`;
}

function tell(effect: Effect): string {
  if (effect.kind === "never") return `skip ${effect.skip}`;
  if (effect.kind === "pad") return `next ${effect.skip} depending on the buttons held`;
  const [place, value] = [placeOf(effect), hex(effect.value, effect.size)];
  if (effect.kind === "if") return `next ${effect.skip} if ${place} ${TESTS[effect.test]} ${value}`;
  const { pointerOffset, operation = "set", repeat, mask } = effect;
  const target = pointerOffset === undefined ? place : `u32[${place}]+${pointerOffset}`;
  const bits = mask === undefined ? "" : ` in bits ${hex(mask)}`;
  return `${target} ${OPERATORS[operation]} ${value}${bits}${repeat ? `, at ${repeat.count} places` : ""}`;
}

function checkRom(emulator: Emulator, code: RomCode): Remark {
  const { image, bus } = emulator;
  const { address, offsets, value, compare } = code;
  const place = romPlaceOf(code);
  const matching = offsets.filter((offset) => compare === undefined || image.underCodes(offset) === compare);
  const mapped = address === undefined ? offsets[0] : bus.find(address)?.offset;
  const found = hex(image.underCodes(mapped ?? offsets[0] ?? 0) ?? 0);
  if (matching.length === 0) {
    const others = offsets.length > 1 ? ", which no other bank has there either" : "";
    const text = `The ROM has ${found} at ${place}, not the compare byte ${hex(compare ?? 0)}${others}. The code is for another game or revision.`;
    return { fails: true, text };
  }
  const interceptor = address === undefined ? undefined : image.intercepted.get(address);
  const isHidden = interceptor && (interceptor.compare === undefined || interceptor.compare === compare);
  if (isHidden ? interceptor.value !== value : matching.every((offset) => image.bytes[offset] !== value))
    return { fails: true, text: `A later code changes ${place} too, and wins.` };
  if (!isHidden && !matching.some(liveBytes(emulator)))
    return { fails: true, text: `The game does not read ${place} from the ROM as it runs.` };
  if (mapped === undefined || !matching.includes(mapped))
    return {
      fails: false,
      text: `The bank now at ${place} has ${found}. The code acts when another is there.`,
    };
  return undefined;
}

function checkEffect({ bus }: Emulator, effect: Effect, before: Effect | undefined): Remark {
  if (effect.kind === "never" || effect.kind === "pad") return undefined;
  const [bytes, place] = [bytesOf(bus, effect), placeOf(effect)];
  if (!bytes) return { fails: true, text: `There is no RAM at ${place} now.` };
  if (effect.kind === "if") return undefined;
  const fixed = bytes.find((byte) => !isWritable(byte));
  if (fixed && !effect.acts && effect.pointerOffset === undefined)
    return { fails: true, text: `${place} is in "${fixed.region.name}", which a cheat cannot write.` };
  const found = before?.kind === "if" && before.test === "eq" ? readCell(bus, before) : undefined;
  if (before?.kind === "if" && found !== undefined && found !== before.value && found !== effect.value) {
    const [now, wanted] = [found, before.value].map((number) => hex(number, before.size));
    return { fails: false, text: `${placeOf(before)} holds ${now}. The code acts when it holds ${wanted}.` };
  }
  return undefined;
}

function firstFew(texts: string[]): string[] {
  const distinct = [...new Set(texts)];
  const more = distinct.length - MOST_TOLD;
  return more > 1 ? [...distinct.slice(0, MOST_TOLD), `and ${more} more`] : distinct;
}

/** The cheat must be one of the emulator's. */
export function describeCheat(emulator: Emulator, cheat: Cheat): CheatReport {
  const { code, name, format, rom, effects } = cheat;
  if (!cheat.enabled) return { code, name, format, status: "off" };
  if (rom.length + effects.length === 0) {
    const note = "It changes nothing by itself. A master code is needed only to decrypt others.";
    return { code, name, format, status: "no effect", notes: [note] };
  }
  const ofRom = rom.map((one) => checkRom(emulator, one));
  const ofEffects = effects.map((one, at) => checkEffect(emulator, one, effects[at - 1]));
  const remarks = [...ofRom, ...ofEffects].filter((remark) => remark !== undefined);
  const changes = [...ofRom, ...ofEffects.filter((_, at) => effects[at]?.kind === "write")];
  const hasFailure = remarks.some(({ fails }) => fails);
  return {
    code,
    name,
    format,
    status: changes.every((remark) => remark?.fails) ? "no effect" : hasFailure ? "partly on" : "on",
    does: firstFew([...rom.map(tellRom), ...effects.map(tell)]),
    ...(remarks.length > 0 && { notes: firstFew(remarks.map(({ text }) => text)) }),
  };
}
