/** Makes and stores the names that a person or an agent gives to addresses. */
import { CallError, quote, unlessRefused } from "../../base/errors.ts";
import { splitAddress } from "../../base/expressions/address.ts";
import { sizeOf, spellType } from "../../base/expressions/type-names.ts";
import { formatAddress } from "../../base/hex.ts";
import { VALUE_TYPES } from "../../base/memory/reader.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { discard } from "../../engine/storage/bin.ts";
import { definitions } from "../../engine/storage/records.ts";
import { cartridgeOf, type PlatformCartridge } from "../../engine/symbols/cartridge.ts";
import type { KnownTypes } from "../../engine/symbols/known-types.ts";
import { valueTypeOf } from "../../engine/symbols/typed-symbols.ts";
import { checkDefinition, isSameDefinition, typeFields } from "../../engine/symbols/variables.ts";
import { addressOn, locateOn } from "../../engine/timeline/scope.ts";
import type { Timeline } from "../../engine/timeline/timeline.ts";
import { Logged } from "../../formats/code-log/code-log.ts";
import type { Definition, SymbolLocation } from "../../formats/symbols/symbol-file.ts";
import { storedLogOf } from "../code-log/stored-log.ts";
import { romOffsetAt } from "./describe.ts";

export interface PlaceRequest {
  address: number | string;
  bank?: number | undefined;
}

export type DefineRequest = Pick<Definition, "name" | "type" | "endian"> & Partial<PlaceRequest>;

export function openCartridge({ timeline: { emulator } }: MachineContext): PlatformCartridge {
  return cartridgeOf(emulator.platform, emulator.bus.region("rom").bytes);
}

/** An address given by a name is in that name's bank, whichever is mapped now. */
export function placeOf(context: MachineContext, { address: given, bank }: PlaceRequest): SymbolLocation {
  const { timeline } = context;
  const address = addressOn(timeline, given);
  if (bank === undefined)
    return {
      address,
      romOffset: locateOn(timeline, given).romOffset ?? romOffsetAt(timeline.emulator.bus, address),
    };
  const cartridge = openCartridge(context);
  const map = cartridge.platform.addressMap(cartridge.rom);
  if (map.hasLongAddresses && [0, bank].includes(address >> 16)) return cartridge.at(address & 0xffff, bank);
  const romOffset = map.hasLongAddresses ? undefined : map.offsetOf(address, bank);
  if (romOffset !== undefined && (map.bankOf(romOffset, address) ?? 0) === bank)
    return { address, romOffset };
  throw new CallError(`There is no ROM at ${formatAddress(address)} in bank ${bank}.`);
}

/** Finds the symbol from a file that an address is based on, directly or through a name that the user defined. */
function followedBy({ symbols }: Timeline, given: number | string): Definition["follows"] {
  const { name, offset } = splitAddress(String(given));
  const [root, found] = [symbols.rootOf(name), symbols.find(name)];
  if (!root || !found) return undefined;
  const own = symbols.given.find((definition) => definition.name === root.symbol.name);
  if (!own) return { name: root.symbol.name, part: root.part || undefined, offset };
  return (
    own.follows && {
      ...own.follows,
      offset: own.follows.offset + found.address - root.symbol.address + offset,
    }
  );
}

/** Without an address, a name stays where it is and only takes a new type. */
function positionOf(
  context: MachineContext,
  { name, address, bank }: DefineRequest,
): Omit<Definition, "name"> {
  if (address === undefined && bank !== undefined) throw new CallError('"bank" goes with "address".');
  const own = context.timeline.symbols.given.find((given) => given.name === name);
  if (address === undefined && own) {
    const { romOffset, size, follows } = own;
    const now = context.timeline.symbols.place({
      name,
      address: own.address,
      romOffset,
      follows,
      sha1: own.sha1,
    });
    if (now) return { address: now.address, romOffset: now.romOffset, size, follows };
  }
  const given = address ?? name;
  if (address === undefined && !context.timeline.symbols.get(name))
    throw new CallError(`Give an "address" for ${quote(name)}, since no symbol has that name.`);
  const at = placeOf(context, { address: given, bank });
  const size = at.romOffset === undefined ? undefined : openCartridge(context).reachAt(at.romOffset);
  return { ...at, size, follows: bank === undefined ? followedBy(context.timeline, given) : undefined };
}

/** A name that follows a symbol has that symbol's type in each build. Any other keeps the type that its place has now. */
function inheritedType(
  timeline: Timeline,
  address: number | string,
  { follows }: Omit<Definition, "name">,
  types: KnownTypes,
): string | undefined {
  const type = locateOn(timeline, address).value?.type;
  const followed = follows?.offset === 0 ? timeline.symbols.linked(follows.name) : undefined;
  if (!type || (followed && followed === timeline.symbols.rootOf(splitAddress(String(address)).name)?.symbol))
    return undefined;
  // A struct with no tag has no name that could be stored.
  return unlessRefused(() => types.complete(spellType(type))) ? spellType(type) : valueTypeOf(type);
}

export function definitionOf(context: MachineContext, request: DefineRequest, types: KnownTypes): Definition {
  const { timeline } = context;
  const { name, address, endian } = request;
  const position = positionOf(context, request);
  const given =
    request.type ?? (address === undefined ? undefined : inheritedType(timeline, address, position, types));
  const definition = checkDefinition({ name, ...position, ...typeFields(given), endian }, types);
  const { type, declaredAs } = definition;
  const size = declaredAs === undefined ? VALUE_TYPES[type ?? ""]?.size : sizeOf(types.named(declaredAs));
  if (size) for (const at of [0, size - 1]) timeline.emulator.bus.spansAt(position.address + at, 1);
  return definition;
}

/** A name in the ROM covers nothing from the next routine that the code/data log knows of. */
export async function endedAtRoutine(timeline: Timeline, definition: Definition): Promise<Definition> {
  const { romOffset, size } = definition;
  if (romOffset === undefined || size === undefined) return definition;
  const { flags } = await storedLogOf(timeline);
  const next = flags
    .subarray(romOffset + 1, romOffset + size)
    .findIndex((flag) => (flag & Logged.ROUTINE) !== 0);
  return next < 0 ? definition : { ...definition, size: next + 1 };
}

/** If the name had another meaning, that goes to the bin, and this returns its id there. */
export async function storeDefinition(
  context: MachineContext,
  definition: Definition,
): Promise<string | undefined> {
  const { game, sha1 } = context.timeline.run;
  const before = await definitions.get(game, definition.name);
  const isSame = before && isSameDefinition(before, definition);
  const by = isSame ? before.by : context.session;
  definitions.put(context.batch, [game, definition.name], { ...definition, sha1, by });
  if (isSame) return undefined;
  return before && discard(context, game, { kind: "symbol", definition: before }, before.by);
}
