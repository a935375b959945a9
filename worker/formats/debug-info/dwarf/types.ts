/** Turns the entries that describe types into one table for the whole program. */

import type { CType, Member, TypeId } from "../../../base/expressions/c-types.ts";
import { Attribute, IS_SIGNED, Op, Tag } from "./constants.ts";
import type { Entry, Unit } from "./entries.ts";
import { shareTypes } from "./type-table.ts";

const QUALIFIERS: number[] = [Tag.CONST, Tag.VOLATILE, Tag.RESTRICT, Tag.ATOMIC];
/** These are kept even if no variable has them, because an expression can name them. */
const NAMED_TYPES: number[] = [Tag.STRUCT, Tag.CLASS, Tag.UNION, Tag.ENUMERATION, Tag.TYPEDEF];
const TYPED: number[] = [Tag.VARIABLE, Tag.PARAMETER];
const Encoding = { BOOLEAN: 2, FLOAT: 4 } as const;
const VOID = 0;
const UNREAD: CType = { kind: "opaque" };
const LONGEST_CHAIN = 100;
const [WIDEST_NUMBER, LARGEST_TYPE] = [16, 2 ** 32];

/** Follows the type of each entry for as long as `isPassed` holds. */
function skipping(start: Entry | undefined, isPassed: (entry: Entry) => boolean): Entry | undefined {
  let entry = start;
  for (let steps = 0; entry && isPassed(entry); entry = entry.type)
    if (++steps > LONGEST_CHAIN) throw entry.damaged("is a type that is made of itself");
  return entry;
}

const isQualifier = ({ tag }: Entry) => QUALIFIERS.includes(tag);
const withoutAliases = (type: Entry | undefined) =>
  skipping(type, (entry) => isQualifier(entry) || entry.tag === Tag.TYPEDEF);

function checked(entry: Entry, amount: number, most = LARGEST_TYPE): number {
  if (amount >= 0 && amount <= most) return amount;
  throw entry.damaged("has a size or an offset that is out of range");
}

function sizeOf(entry: Entry): number | undefined {
  const size = entry.number(Attribute.BYTE_SIZE);
  return size === undefined ? undefined : checked(entry, size);
}

/** Leaves out what is undefined, which would take room in every stored type. */
const named = ({ name }: Entry) => (name === undefined ? {} : { name });

function baseType(entry: Entry): CType {
  const [name = "", size = 0, encoding = 0] = [entry.name, sizeOf(entry), entry.number(Attribute.ENCODING)];
  const isSigned = IS_SIGNED[encoding];
  // GCC's scalar_storage_order gives a number a byte order of its own.
  const isReadable = size > 0 && size <= WIDEST_NUMBER && !entry.has(Attribute.ENDIANITY);
  if (isReadable && encoding === Encoding.FLOAT) return { kind: "float", name, size };
  if (!isReadable || isSigned === undefined) return { kind: "opaque", name, size };
  const style = encoding === Encoding.BOOLEAN ? "boolean" : name === "char" ? "char" : undefined;
  return { kind: "integer", name, size, isSigned, ...(style && { style }) };
}

function enumType(entry: Entry): CType {
  const size = sizeOf(entry);
  if (!size || size > WIDEST_NUMBER) return { kind: "opaque", name: `enum ${entry.name ?? ""}`.trim(), size };
  const values = entry.children
    .filter(({ tag }) => tag === Tag.ENUMERATOR)
    .map((child) => ({ name: child.name ?? "", value: Number(child.constant(Attribute.CONST_VALUE) ?? 0) }));
  const encoding = entry.number(Attribute.ENCODING) ?? withoutAliases(entry.type)?.number(Attribute.ENCODING);
  const isSigned = IS_SIGNED[encoding ?? 0] ?? values.some(({ value }) => value < 0);
  return { kind: "enum", ...named(entry), size, isSigned, values };
}

function countOf(range: Entry): number | undefined {
  const [count, last] = [range.number(Attribute.COUNT), range.number(Attribute.UPPER_BOUND)];
  if (count !== undefined) return checked(range, count);
  // An array of no elements ends at -1, which may be written as unsigned.
  return last === undefined ? undefined : (last + 1 - (range.number(Attribute.LOWER_BOUND) ?? 0)) >>> 0;
}

/** Undefined for a virtual base class, whose place only the object itself knows. */
function offsetOf(member: Entry): number | undefined {
  const block = member.block(Attribute.MEMBER_LOCATION);
  if (!block) return member.number(Attribute.MEMBER_LOCATION) ?? 0;
  const offset = block.u8() === Op.PLUS_UCONST ? block.uleb() : undefined;
  return block.isAtEnd ? offset : undefined;
}

function layoutOf(member: Entry, offset: number): Pick<Member, "offset" | "bits"> {
  const size = member.number(Attribute.BIT_SIZE);
  if (size === undefined) return { offset: checked(member, offset) };
  const { isLittle } = member.unit.sections;
  let firstBit = member.number(Attribute.DATA_BIT_OFFSET) ?? 8 * offset;
  // Before DWARF 4, bits are counted from the top of the integer around them, whatever the byte order.
  const fromTop = member.number(Attribute.BIT_OFFSET);
  if (fromTop !== undefined) {
    const around = 8 * (sizeOf(member) ?? withoutAliases(member.type)?.number(Attribute.BYTE_SIZE) ?? 0);
    firstBit += isLittle ? around - (fromTop | 0) - size : fromTop | 0;
  }
  const skipped = checked(member, firstBit) % 8;
  const bytes = Math.ceil((skipped + checked(member, size, 8 * WIDEST_NUMBER)) / 8);
  return {
    offset: (firstBit - skipped) / 8,
    bits: { bytes, shift: isLittle ? skipped : 8 * bytes - skipped - size, size },
  };
}

/** C++ lists a class's static variables and its table of methods among its members. */
const isStored = (entry: Entry) =>
  entry.tag === Tag.INHERITANCE ||
  (entry.tag === Tag.MEMBER && !entry.has(Attribute.DECLARATION) && !entry.has(Attribute.ARTIFICIAL));

/** The names that a member brings into its struct, which for a base class are those of all its members. */
function namesIn(member: Entry, depth = 0): string[] {
  member.unit.sections.budget.spend(1);
  if (member.name !== undefined) return [member.name];
  if (depth > LONGEST_CHAIN) throw member.damaged("is a type that contains itself");
  const children = withoutAliases(member.type)?.children ?? [];
  member.unit.sections.budget.spend(children.length);
  return children.filter(isStored).flatMap((child) => namesIn(child, depth + 1));
}

/** A base class's members count as the class's own, unless two would then have one name. */
function hasClash(members: Entry[]): boolean {
  const names = members.some(({ tag }) => tag === Tag.INHERITANCE)
    ? members.flatMap((member) => namesIn(member))
    : [];
  return new Set(names).size < names.length;
}

export class Types {
  readonly table: CType[];
  readonly #ids = new Map<Entry, TypeId>();
  readonly #unshared: CType[] = [{ kind: "void" }];
  readonly #sharedIds: TypeId[];

  constructor(units: Unit[]) {
    for (const { entries } of units)
      for (const entry of entries)
        if (NAMED_TYPES.includes(entry.tag)) this.#idOf(entry);
        else if (TYPED.includes(entry.tag)) this.#idOf(entry.type);
    // A map's loop also visits what is added to it meanwhile, so nothing here is recursive.
    for (const [entry, id] of this.#ids) this.#unshared[id] = this.#describe(entry);
    ({ types: this.table, ids: this.#sharedIds } = shareTypes(this.#unshared));
  }

  of(variable: Entry): TypeId {
    return this.#sharedIds[this.#idOf(variable.type)] as TypeId;
  }

  #idOf(type: Entry | undefined): TypeId {
    const plain = skipping(type, isQualifier);
    const entry = plain?.reference(Attribute.SIGNATURE) ?? plain;
    if (!entry) return VOID;
    const known = this.#ids.get(entry);
    if (known !== undefined) return known;
    this.#ids.set(entry, this.#unshared.length);
    return this.#unshared.push(UNREAD) - 1;
  }

  #describe(entry: Entry): CType {
    switch (entry.tag) {
      case Tag.BASE_TYPE:
        return baseType(entry);
      case Tag.ENUMERATION:
        return enumType(entry);
      case Tag.POINTER:
      case Tag.REFERENCE:
      case Tag.RVALUE_REFERENCE:
        return { kind: "pointer", size: 4, to: this.#idOf(entry.type) };
      case Tag.TYPEDEF:
        return { kind: "typedef", name: entry.name ?? "", of: this.#idOf(entry.type) };
      case Tag.FUNCTION_TYPE:
        return { kind: "function" };
      case Tag.ARRAY:
        return this.#array(entry);
      case Tag.STRUCT:
      case Tag.CLASS:
      case Tag.UNION:
        return this.#struct(entry);
      default:
        return { kind: "opaque", ...named(entry), size: sizeOf(entry) };
    }
  }

  #array(entry: Entry): CType {
    const [count, ...inner] = entry.children.filter(({ tag }) => tag === Tag.SUBRANGE).map(countOf);
    const of = inner.reduceRight<TypeId>(
      (element, length) => this.#unshared.push({ kind: "array", of: element, count: length }) - 1,
      this.#idOf(entry.type),
    );
    return { kind: "array", of, count };
  }

  #struct(entry: Entry): CType {
    const kind = entry.tag === Tag.UNION ? "union" : "struct";
    const size = sizeOf(entry);
    if (size === undefined) return { kind: "opaque", name: `${kind} ${entry.name ?? ""}`.trim() };
    const stored = entry.children.filter(isStored);
    const areBasesNamed = hasClash(stored);
    const members = stored.flatMap((member) => {
      const offset = offsetOf(member);
      if (offset === undefined) return [];
      const namesake = areBasesNamed && member.tag === Tag.INHERITANCE ? (member.type ?? member) : member;
      return Object.assign(layoutOf(member, offset), { type: this.#idOf(member.type) }, named(namesake));
    });
    return { kind, ...named(entry), size, members };
  }
}
