/** What a script can do to its machine. Arguments come from the script, and may be anything. */
import { CallError, quote, unknownName } from "../../base/errors.ts";
import { compileExpression, compileValue, typeOf } from "../../base/expressions/compile.ts";
import { valueAsJson } from "../../base/expressions/show-value.ts";
import { plainType } from "../../base/expressions/type-names.ts";
import { isScalar, readScalar, type TypedValue } from "../../base/expressions/typed-value.ts";
import { spansAt } from "../../base/memory/areas.ts";
import { readSpan } from "../../base/memory/bus.ts";
import { VALUE_TYPES, valueBytes } from "../../base/memory/reader.ts";
import type { Image } from "../../base/protocol/wire.ts";
import { resetOf } from "../../engine/emulator/perform.ts";
import { readVariable } from "../../engine/symbols/variables.ts";
import { Checkpoints } from "../../engine/timeline/checkpoints.ts";
import { poke } from "../../engine/timeline/poke.ts";
import { addressOn, locateOn, scopeOf } from "../../engine/timeline/scope.ts";
import type { Timeline } from "../../engine/timeline/timeline.ts";
import { screenHash } from "../../formats/pictures/picture.ts";
import { pngOf } from "../../formats/pictures/png.ts";
import type { Definition } from "../../formats/symbols/symbol-file.ts";
import { resolveButtons } from "../../platforms/contract/controls.ts";
import { assignment } from "../memory/values.ts";

const MAX_PICTURES = 8;
const MAX_BYTES = 1 << 16;
const MAX_COMPILED = 1000;
const MAX_JSON_CHARACTERS = 1 << 20;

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
  const compiled = new Map<string, () => number | string>();
  const addressOf = (place: Argument) =>
    addressOn(timeline, typeof place === "string" ? place : whole(place, "An address"));
  const variable = (place: Argument, type: Argument): Definition & { type: string } => {
    const named = typeof place === "string" && type === undefined ? timeline.symbols.get(place) : undefined;
    const chosen = String(type ?? named?.type ?? "u8");
    if (!Object.hasOwn(VALUE_TYPES, chosen)) throw unknownName("type", chosen, Object.keys(VALUE_TYPES));
    if (named && !named.isConstant) timeline.symbols.scopeOn(timeline).noteAssumedType(named.name, named);
    return { name: "", ...named, address: addressOf(place), type: chosen };
  };
  const plainWrite = (place: Argument, value: Argument, type: Argument) => {
    const { address, endian = emulator.bus.endian, type: name } = variable(place, type);
    if (typeof value !== "string") return { address, bytes: valueBytes(value, name, endian) };
    return {
      address,
      bytes: Uint8Array.from(value.split(","), (byte) => whole(Number(byte), "A byte", 255)),
    };
  };
  const typedAt = (place: Argument, type: Argument) =>
    typeof place === "string" && type === undefined ? locateOn(timeline, place).value : undefined;
  /** A struct or an array goes to the script as JSON. */
  const sendable = (value: TypedValue) => {
    const type = plainType(value.type);
    if (isScalar(type)) return Number(readScalar(value, type, emulator.bus));
    const { value: json, cut } = valueAsJson(value, emulator.bus, MAX_JSON_CHARACTERS);
    if (cut === undefined) return JSON.stringify(json);
    throw new CallError(`${quote(value.expression)} is too large to read at once. Name a part of it.`);
  };
  const compile = (text: string) => {
    const scope = scopeOf(timeline);
    const type = typeOf(text, scope);
    if (!type || isScalar(plainType(type))) return compileExpression(text, scope);
    const evaluate = compileValue(text, scope);
    return () => sendable(evaluate() as TypedValue);
  };
  return {
    frame: () => timeline.frame,
    read(place, type) {
      if (Number.isInteger(place) && type === undefined) return emulator.bus.readByte(place as number);
      const typed = typedAt(place, type);
      return typed ? sendable(typed) : readVariable(emulator.bus, variable(place, type));
    },
    readBytes: (place, length) =>
      spansAt(emulator.bus, { address: addressOf(place) }, whole(length, "A length", MAX_BYTES))
        .flatMap((span) => [...readSpan(span)])
        .join(),
    write(place, value, type) {
      const isTyped = typeof value === "number" && typedAt(place, type);
      const { address, bytes } = isTyped
        ? assignment(timeline, String(place), value)
        : plainWrite(place, value, type);
      for (const note of poke(timeline, { address }, bytes)) notes.add(note);
    },
    evaluate(expression) {
      const text = String(expression);
      if (compiled.size > MAX_COMPILED) compiled.clear();
      if (!compiled.has(text)) compiled.set(text, compile(text));
      return compiled.get(text)?.();
    },
    restart(condition) {
      const text = String(condition);
      compiled.set(text, compileExpression(text, scopeOf(timeline)));
    },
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
