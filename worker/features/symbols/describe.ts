import { unlessRefused } from "../../base/errors.ts";
import type { TypeRef } from "../../base/expressions/c-types.ts";
import { summarizeValue } from "../../base/expressions/show-value.ts";
import { membersOf, plainType, sizeOf, spellType } from "../../base/expressions/type-names.ts";
import { formatAddress } from "../../base/hex.ts";
import type { Bus } from "../../base/memory/bus.ts";
import type { StoredDeclaration } from "../../engine/storage/records.ts";
import type { KnownTypes } from "../../engine/symbols/known-types.ts";
import { type KnownSymbol, readSymbol } from "../../engine/symbols/variables.ts";
import { nameOfDeclaration } from "../../formats/c-declarations/declaration.ts";

const MOST_MEMBERS = 100;

/** Returns the ROM offset at an address. A register has none, nor has a bank that is switched out. */
export function romOffsetAt(bus: Bus, address: number): number | undefined {
  const span = unlessRefused(() => bus.spansAt(address, 1)[0]);
  return span?.region.name === "rom" ? span.offset : undefined;
}

export function formatOffset(romOffset: number | undefined): string | undefined {
  return romOffset === undefined ? undefined : formatAddress(romOffset);
}

export function describeSymbol(bus: Bus, symbol: KnownSymbol): Record<string, unknown> {
  const { name, address, type, romOffset, isConstant, kind, size, typed } = symbol;
  const shown = romOffset === undefined ? undefined : romOffsetAt(bus, address);
  const isSwitchedOut = shown !== undefined && shown !== romOffset;
  return {
    name,
    address: formatAddress(address),
    romOffset: formatOffset(romOffset),
    switchedOut: isSwitchedOut || undefined,
    constant: isConstant,
    size: kind === "block" ? size : undefined,
    type,
    cType: typed && spellType(typed),
    value:
      type && (kind === "data" || !isSwitchedOut) ? unlessRefused(() => readSymbol(bus, symbol)) : undefined,
    summary:
      typed && (!type || plainType(typed).kind !== "integer")
        ? summarizeValue(
            { expression: name, type: typed, storage: { kind: "memory", address, romOffset } },
            bus,
          )
        : undefined,
  };
}

export const sizeNamed = (types: KnownTypes, name: string) => unlessRefused(() => sizeOf(types.named(name)));

/** Lists the members of a struct, each after its offset, or the constants of an enum. */
function partsOf(ref: TypeRef): string[] {
  const type = plainType(ref);
  if (type.kind === "enum") return type.values.map(({ name, value }) => `${name} = ${value}`);
  return membersOf(ref).map(({ name, type: id, offset, bits }) => {
    const declared = `+${offset} ${spellType({ table: ref.table, id }, name)}`;
    return bits ? `${declared} : ${bits.size} from bit ${bits.shift}` : declared;
  });
}

/** `given` is a declaration, or the name of a type that the symbol files record. */
export function describeType(types: KnownTypes, given: StoredDeclaration | string): Record<string, unknown> {
  const declaration = typeof given === "string" ? undefined : given;
  const name = typeof given === "string" ? given : nameOfDeclaration(given);
  const about = { name, own: declaration && true, file: declaration?.file };
  const error = declaration && types.faultOf(declaration);
  if (error) return { ...about, error };
  if (declaration && types.isOutdated(declaration))
    return { ...about, error: "It is not used, because the loaded build has it otherwise." };
  if (declaration?.types.length === 0)
    return {
      ...about,
      members: declaration.constants
        .slice(0, MOST_MEMBERS)
        .map((each) => `${each} = ${types.constant(each)}`),
    };
  const ref = unlessRefused(() => types.named(name));
  if (!ref) return { ...about, error: "The program's source files give it different meanings." };
  const [type, parts] = [ref.table[ref.id], partsOf(ref)];
  return {
    ...about,
    size: sizeOf(ref),
    is: type?.kind === "typedef" ? spellType({ ...ref, id: type.of }) : undefined,
    members: parts.length > 0 ? parts.slice(0, MOST_MEMBERS) : undefined,
    moreMembers: parts.length > MOST_MEMBERS ? parts.length - MOST_MEMBERS : undefined,
  };
}
