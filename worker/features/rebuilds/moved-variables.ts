/** Finds where the bytes of one build's variables are in another build. */

import type { TypeRef } from "../../base/expressions/c-types.ts";
import { MAX_TYPE_DEPTH, membersOf, plainType, sizeOf } from "../../base/expressions/type-names.ts";
import { groupBy } from "../../base/group-by.ts";
import { partAround, partOf, withType } from "../../engine/symbols/typed-symbols.ts";
import type { KnownSymbol } from "../../engine/symbols/variables.ts";
import { type Found, LocationIndex, type MirrorLookup, REACH } from "../../formats/symbols/location-index.ts";
import { type Label, NUMBERED_STATIC, type SymbolFile } from "../../formats/symbols/symbol-file.ts";

type Variable = KnownSymbol & Pick<Label, "module">;

/** `lost` says why the byte has no place in the new build. A byte of padding has neither that nor `address`. */
export interface Move {
  name: string;
  address?: number;
  lost?: string;
  /** Set for a byte of a pointer: how far into it the byte is, and the pointer's size. */
  pointer?: { offset: number; size: number } | undefined;
}

/** A linker's own labels share addresses with variables, so the label that is best described counts. */
const rankOf = ({ typed, size }: Variable) => (typed ? 2 : size ? 1 : 0);

/** A static's number, and whether its file's name is before it, can differ from build to build. */
function bareName({ name, module }: Variable): string {
  return name.replace(`${module}::`, "").replace(NUMBERED_STATIC, "$1");
}

function bestOf(variables: Variable[]): Variable[] {
  const best = Math.max(...variables.map(rankOf));
  return variables.filter((variable) => rankOf(variable) === best);
}

/** Gives a text that is the same for two types whose bytes mean the same. */
function layoutOf(ref: TypeRef, depth = 0): string {
  const type = plainType(ref);
  if (depth === MAX_TYPE_DEPTH) return "";
  const inner = (id: number) => layoutOf({ table: ref.table, id }, depth + 1);
  if (type.kind === "array") return `${inner(type.of)}[${type.count}]`;
  const members = membersOf(ref).map(
    ({ name, offset, bits, type }) => `${name} ${offset} ${bits?.shift} ${bits?.size} ${inner(type)}`,
  );
  return `${type.kind === "enum" ? "integer" : type.kind} ${sizeOf(ref)} {${members}}`;
}

function hasSameLayout(a: KnownSymbol, b: KnownSymbol): boolean {
  if (a.typed && b.typed) return layoutOf(a.typed) === layoutOf(b.typed);
  return !a.size || !b.size || a.size === b.size;
}

function isPadding(type: TypeRef, at: number): boolean {
  const holds = ({ offset, bits, type: id }: ReturnType<typeof membersOf>[number]) =>
    offset <= at && at < offset + (bits?.bytes ?? sizeOf({ table: type.table, id }) ?? Infinity);
  return plainType(type).kind === "struct" && !membersOf(type).some(holds);
}

class Build {
  readonly variables: Variable[];
  readonly #index: LocationIndex<Variable>;
  readonly #byName: Map<string, Variable[]>;
  readonly #byAddress: Map<number, Variable[]>;

  constructor(files: SymbolFile[], mirrors: MirrorLookup) {
    const labels = files.flatMap(({ labels, types: table }) =>
      labels.map((label) =>
        table && label.cType !== undefined ? withType(label, { table, id: label.cType }) : label,
      ),
    );
    const constants = new Set(labels.flatMap(({ name, isConstant }) => (isConstant ? name : [])));
    this.variables = labels
      .filter((label) => rankOf(label) === 2 || !constants.has(label.name))
      .sort((a, b) => rankOf(b) - rankOf(a));
    this.#index = new LocationIndex(this.variables, mirrors);
    this.#byName = groupBy(this.variables, bareName);
    this.#byAddress = groupBy(this.variables, ({ address }) => address);
  }

  /** `written` is how many bytes just before this one belong to the same write. */
  at(address: number, written = 0): Found<Variable> | undefined {
    const found = this.#index.find(address);
    if (!found || found.item.size || found.distance <= written) return found;
    // A label with no size ends at the next one. What follows the last label, such as a stack, is not a part of it.
    const farthest = this.#index.find(address - found.distance + REACH.elsewhere - 1);
    return farthest?.item === found.item || /^__/.test(found.item.name) ? undefined : found;
  }

  /** Includes the variable itself. The others are its aliases, or are in other banks of RAM. */
  sharingAddress(variable: Variable): Variable[] {
    return bestOf(this.#byAddress.get(variable.address) ?? []);
  }

  /** Gives one variable for each address that has this one's name. */
  namesakes(variable: Variable, inSameModule: boolean): Variable[] {
    const all = this.#byName.get(bareName(variable)) ?? [];
    const chosen = bestOf(all.filter(({ module }) => !inSameModule || module === variable.module));
    return [...new Map(chosen.map((one) => [one.address, one])).values()];
  }
}

export class MovedVariables {
  /** Whether any code or variable is known to be somewhere else, or gone. */
  readonly hasAnyMoved: boolean;
  readonly #old: Build;
  readonly #new: Build;
  readonly #successors = new Map<Variable, { variable: Variable; isSame: boolean } | string>();

  constructor(from: SymbolFile[], to: SymbolFile[], mirrors: MirrorLookup) {
    // Unless both builds have symbols, nothing can be told of either.
    const areKnown = [from, to].every((files) => files.some(({ labels }) => labels.length > 0));
    this.#old = new Build(areKnown ? from : [], mirrors);
    this.#new = new Build(areKnown ? to : [], mirrors);
    const placeOf = ({ name, address, romOffset }: Variable) => `${name} ${address} ${romOffset}`;
    const places = new Set(this.#new.variables.map(placeOf));
    this.hasAnyMoved = this.#old.variables.some((variable) => !places.has(placeOf(variable)));
  }

  /** Names the new build's variable at an address. */
  newNameAt(address: number): string | undefined {
    return this.#new.at(address)?.item.name;
  }

  /** Returns undefined for a byte that the old build has no name for. `written` is as in `Build.at`. */
  follow(address: number, written = 0): Move | undefined {
    const found = this.#old.at(address, written);
    if (!found) return undefined;
    const { item: old, distance } = found;
    const around = old.typed && partAround(old.typed, distance, 1);
    const name = old.name + (around?.part ?? "");
    const successor = this.#successorOf(old);
    if (typeof successor === "string") return { name: old.name, lost: successor };
    const { variable, isSame } = successor;
    const type = around && plainType(around.type);
    if (isSame && type?.kind !== "pointer") {
      const to = variable.address + distance;
      const isInside = variable.size || this.#new.at(to, distance)?.distance === distance;
      return isInside ? { name, address: to } : { name, lost: "it is shorter now" };
    }
    const [before, after] = [old, variable].map((whole) => around && partOf(whole, around.part));
    if (!around || !before || !variable.typed) return { name, lost: "it has another size now" };
    const offset = old.address + distance - before.address;
    if (isPadding(around.type, offset)) return { name };
    const to = (after?.address ?? Number.NaN) + offset;
    // An index past the end of an array still gives an address, so the way back is checked.
    if (!after || partAround(variable.typed, to - variable.address, 1).part !== around.part)
      return { name, lost: "the new build does not have it" };
    if (!hasSameLayout(before, after)) return { name, lost: "it has another type now" };
    return { name, address: to, pointer: type?.kind === "pointer" ? { offset, size: type.size } : undefined };
  }

  /** Gives what a pointer must hold to point to the same thing, if that can be told. */
  followPointer(target: number): number | undefined {
    if (target === 0 || !this.hasAnyMoved) return target;
    const found = this.#old.at(target);
    if (!found) return this.#new.at(target) ? undefined : target;
    const successor = this.#successorOf(found.item);
    const isSure = typeof successor !== "string" && (successor.isSame || found.distance === 0);
    return isSure ? target + successor.variable.address - found.item.address : undefined;
  }

  /** Returns the reason if there is none. */
  #successorOf(old: Variable): { variable: Variable; isSame: boolean } | string {
    const known = this.#successors.get(old);
    if (known) return known;
    const variable = this.#namesakeOf(old);
    const isAmbiguous =
      typeof variable !== "string" &&
      this.#old.sharingAddress(old).some((alias) => {
        const other = this.#namesakeOf(alias);
        return typeof other !== "string" && other.address !== variable.address;
      });
    const found = isAmbiguous ? "the names that shared its address have moved apart" : variable;
    const successor =
      typeof found === "string" ? found : { variable: found, isSame: hasSameLayout(old, found) };
    this.#successors.set(old, successor);
    return successor;
  }

  #namesakeOf(old: Variable): Variable | string {
    for (const inSameModule of [false, true]) {
      const [first, ...others] = this.#new.namesakes(old, inSameModule);
      if (!first) return "the new build does not have it";
      if (others.length === 0 && this.#old.namesakes(old, inSameModule).length === 1) return first;
    }
    return this.hasAnyMoved ? "several variables have that name" : old;
  }
}
