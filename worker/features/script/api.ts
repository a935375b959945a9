/** What a script can do to its machine. Arguments come from the script, and may be anything. */
import { CallError, unknownName } from "../../base/errors.ts";
import { compileExpression, type Evaluator } from "../../base/expressions/compile.ts";
import { spansAt } from "../../base/memory/areas.ts";
import { readSpan } from "../../base/memory/bus.ts";
import { VALUE_TYPES, valueBytes } from "../../base/memory/reader.ts";
import type { Image } from "../../base/protocol/wire.ts";
import { resetOf } from "../../engine/emulator/perform.ts";
import { readVariable } from "../../engine/symbols/variables.ts";
import { Checkpoints } from "../../engine/timeline/checkpoints.ts";
import { poke } from "../../engine/timeline/poke.ts";
import { addressOn, scopeOf } from "../../engine/timeline/scope.ts";
import type { Timeline } from "../../engine/timeline/timeline.ts";
import { screenHash } from "../../formats/pictures/picture.ts";
import { pngOf } from "../../formats/pictures/png.ts";
import type { Definition } from "../../formats/symbols/symbol-file.ts";
import { resolveButtons } from "../../platforms/contract/controls.ts";

const MAX_PICTURES = 8;
const MAX_BYTES = 1 << 16;
const MAX_COMPILED = 1000;

export type Argument = number | string | undefined;
export type HostFunction = (...args: Argument[]) => unknown;

export function whole(value: Argument, what: string, most = 2 ** 32 - 1): number {
  if (typeof value === "number" && Number.isInteger(value) && value >= 0 && value <= most) return value;
  throw new CallError(`${what} must be a whole number from 0 to ${most}, and is ${String(value)}.`);
}

const listOf = (names: Argument) => String(names).split(",").filter(Boolean);

export function scriptApi(
  timeline: Timeline,
  images: Image[],
  notes: Set<string>,
): Record<string, HostFunction> {
  const { emulator } = timeline;
  const checkpoints = new Checkpoints(timeline);
  const compiled = new Map<string, Evaluator>();
  const addressOf = (place: Argument) =>
    addressOn(timeline, typeof place === "string" ? place : whole(place, "An address"));
  const variable = (place: Argument, type: Argument): Definition & { type: string } => {
    const named = typeof place === "string" && type === undefined ? timeline.symbols.get(place) : undefined;
    const chosen = String(type ?? named?.type ?? "u8");
    if (!Object.hasOwn(VALUE_TYPES, chosen)) throw unknownName("type", chosen, Object.keys(VALUE_TYPES));
    if (named && !named.isConstant) timeline.symbols.scopeOn(timeline).noteAssumedType(named.name, named);
    return { name: "", ...named, address: addressOf(place), type: chosen };
  };
  return {
    frame: () => timeline.frame,
    read: (place, type) =>
      Number.isInteger(place) && type === undefined
        ? emulator.bus.readByte(place as number)
        : readVariable(emulator.bus, variable(place, type)),
    readBytes: (place, length) =>
      spansAt(emulator.bus, { address: addressOf(place) }, whole(length, "A length", MAX_BYTES))
        .flatMap((span) => [...readSpan(span)])
        .join(),
    write(place, value, type) {
      const { address, endian = emulator.bus.endian, type: name } = variable(place, type);
      const bytes =
        typeof value === "string"
          ? Uint8Array.from(value.split(","), (byte) => whole(Number(byte), "A byte", 255))
          : valueBytes(value, name, endian);
      for (const note of poke(timeline, { address }, bytes)) notes.add(note);
    },
    evaluate(expression) {
      const text = String(expression);
      if (compiled.size > MAX_COMPILED) compiled.clear();
      if (!compiled.has(text)) compiled.set(text, compileExpression(text, scopeOf(timeline)));
      return compiled.get(text)?.();
    },
    forget: (expression) => void compiled.delete(String(expression)),
    hold(names, port) {
      const at = whole(port, "A port");
      timeline.buttons.hold(at, resolveButtons(emulator.platform, at, listOf(names)));
    },
    press(names, port) {
      const at = whole(port, "A port");
      const down = [...(timeline.buttons.set[at] ?? []), ...listOf(names)];
      timeline.buttons.press(at, resolveButtons(emulator.platform, at, down));
    },
    reset: (hard) => void timeline.apply(resetOf(emulator, hard === 1)),
    save(name = checkpoints.count) {
      checkpoints.save(name);
      return name;
    },
    restore: (name = checkpoints.count - 1) => checkpoints.restore(name),
    screenHash: () => screenHash(timeline.picture()),
    screenshot() {
      if (images.length >= MAX_PICTURES)
        throw new CallError(`A script can take ${MAX_PICTURES} screenshots at most.`);
      images.push(pngOf(timeline.picture()));
    },
  };
}
