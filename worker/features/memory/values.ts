/** Evaluates expressions, and sets variables by their type. */
import { notesIfAny } from "../../base/calls/notes.ts";
import { CallError, quote, unlessRefused } from "../../base/errors.ts";
import { compileExpression, compileValue, findPlace } from "../../base/expressions/compile.ts";
import { type Json, summarizeValue, valueAsJson } from "../../base/expressions/show-value.ts";
import { plainType, sizeOf } from "../../base/expressions/type-names.ts";
import {
  isScalar,
  readScalar,
  scalarBytes,
  type TypedValue,
  typeNameOf,
} from "../../base/expressions/typed-value.ts";
import { formatAddress } from "../../base/hex.ts";
import type { Bus } from "../../base/memory/bus.ts";
import { type MemoryReader, VALUE_TYPES, valueBytes } from "../../base/memory/reader.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { readVariable } from "../../engine/symbols/variables.ts";
import { locateOn, type Named, scopeOf } from "../../engine/timeline/scope.ts";

/** The values of one call share this many characters. Each takes some of them for its details. */
const VALUE_CHARACTERS = 4000;
const DETAIL_CHARACTERS = 60;

interface Details {
  type: string;
  address?: string | undefined;
  size?: number | undefined;
  /** The name of an enum's value, or a pointer in hex with any text that it points to. */
  shown?: string | undefined;
  doubt?: string | undefined;
}

/** One number is always given as a number, so that a caller can calculate with it. */
function describe(
  value: TypedValue,
  memory: MemoryReader,
  characters: number,
): { value: Json; details: Details; cut?: string | undefined } {
  const { storage, bits } = value;
  const type = plainType(value.type);
  const details = {
    type: typeNameOf(value),
    address: storage.kind === "memory" ? formatAddress(storage.address) : undefined,
    size: bits ? undefined : sizeOf(value.type),
    doubt: "doubt" in storage ? storage.doubt : undefined,
  };
  const json = valueAsJson(value, memory, characters);
  if (type.kind !== "pointer" && type.kind !== "enum") return { ...json, details };
  const shown = typeof json.value === "string" ? summarizeValue(value, memory, 60) : undefined;
  return { value: Number(readScalar(value, type, memory)), details: { ...details, shown } };
}

export function evaluate(
  { timeline }: MachineContext,
  args: { expressions: string[] },
  named: Named = timeline,
) {
  const { bus, access } = timeline.emulator;
  const [results, reads] = bus.recordReads(() => {
    const found = args.expressions.map((text) => compileValue(text, scopeOf(named))());
    const large = found.filter((each) => typeof each !== "number" && !isScalar(plainType(each.type)));
    return found.map(
      (each): Partial<ReturnType<typeof describe>> =>
        typeof each === "number"
          ? { value: each }
          : describe(
              each,
              bus,
              Math.max(0, VALUE_CHARACTERS - DETAIL_CHARACTERS * found.length) / Math.max(1, large.length),
            ),
    );
  });
  const cuts = results.flatMap(({ cut }) => cut ?? []).slice(0, 5);
  const cutNote = cuts[0] && `Values are cut at ${cuts.map(quote).join(", ")}. Evaluate a part for the rest.`;
  return {
    values: results.map(({ value }) => value),
    details: results.some(({ details }) => details)
      ? results.map(({ details }) => details ?? null)
      : undefined,
    truncated: cuts.length > 0 || undefined,
    notes: notesIfAny([...reads.map((span) => access.readNote?.(span)), cutNote]),
  };
}

function typedBytes(value: TypedValue, number: number, bus: Bus): Uint8Array {
  const type = plainType(value.type);
  if (isScalar(type)) return scalarBytes(value, type, number, bus);
  throw new CallError(
    `${quote(value.expression)} is not one number, but has the type ${typeNameOf(value)}. Set one part of it at a time.`,
  );
}

function numberOf(named: Named, value: number | string): number {
  return typeof value === "number" ? value : compileExpression(value, scopeOf(named))();
}

/** Sets a local that has no address. Returns undefined, having done nothing, for anything else. */
export function setInRegisters(named: Named, text: string, value: number | string | undefined) {
  const typed = unlessRefused(() => findPlace(text, scopeOf(named)));
  if (typed?.storage.kind !== "bytes") return undefined;
  const { where, doubt, registers: places } = typed.storage;
  const refusal = (advice: string) =>
    new CallError(`${quote(text)} is in ${where}, so it has no address. ${advice}`);
  if (value === undefined) throw refusal('Give a "value" instead of "hex".');
  if (!named.setRegisters)
    throw refusal("Its function is not the one that is running. Step out to it, and set it there.");
  if (!places || doubt)
    throw refusal(
      `${doubt ?? "The compiler does not keep it in registers alone here."} Step to another line and set it there, or declare it volatile and build again.`,
    );
  const number = numberOf(named, value);
  const bytes = typedBytes(typed, number, named.emulator.bus);
  const { registers, locals } = named.setRegisters(places.slice(0, bytes.length), bytes, number < 0);
  const shared =
    locals.length > 1 && `${locals.map(quote).join(" and ")} share a register here, so each has changed.`;
  return { registers, length: bytes.length, notes: notesIfAny([shared]) };
}

/** Finds the bytes that give a variable a value, which may be an expression such as the name of an enum's constant. */
export function assignment(
  named: Named,
  given: number | string,
  value: number | string,
): { address: number; bytes: Uint8Array } {
  const { bus } = named.emulator;
  const { address, romOffset, symbol, value: typed } = locateOn(named, given);
  if (romOffset !== undefined && bus.find(address)?.region.kind !== "rom")
    throw new CallError(
      `${quote(String(given))} is in ROM, which cannot be written. To change it, use romPatch.`,
    );
  const number = numberOf(named, value);
  if (typed) return { address, bytes: typedBytes(typed, number, bus) };
  if (!symbol?.type || !Object.hasOwn(VALUE_TYPES, symbol.type))
    throw new CallError(
      `${quote(String(given))} has no type, so its bytes for a "value" are not known. Give "hex", or an address such as "*(uint16_t *)0xC100".`,
    );
  named.symbols.scopeOn(named).noteAssumedType(symbol.name, symbol);
  const { type, mask, endian = bus.endian } = symbol;
  if (mask === undefined) return { address, bytes: valueBytes(number, type, endian) };
  if ((number & mask) >>> 0 !== number)
    throw new CallError(`${number} has bits outside the mask of ${quote(symbol.name)}.`);
  const others = readVariable(bus, { ...symbol, mask: ~mask });
  return { address, bytes: valueBytes((others | number) >>> 0, type.replace(/^s/, "u"), endian) };
}
