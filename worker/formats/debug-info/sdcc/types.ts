/** Turns the types of SDCC's records into a table. On the Z80 and the SM83, nothing is aligned or padded. */

import type { CType, Member, TypeId } from "../../../base/expressions/c-types.ts";
import { MAX_TYPE_DEPTH } from "../../../base/expressions/type-names.ts";
import type { MemberRecord, Module, RecordedType } from "./records.ts";

const POINTER_SIZE = 2;
const ARRAY = /^DA(\d{1,9})d$/;
const BIT_FIELD = /^SB(\d)\$(\d{1,2}):([SU])$/;
/** A bool has no letters of its own. It is recorded as signed, unless it is a bit field. */
const BOOL_BIT_FIELD = ":U";
/** SDCC numbers the structs that have no tag. */
const MADE_UP_TAG = /^__\d+$/;
const INTEGER_SIZES: Record<string, number> = { SC: 1, SS: 2, SI: 2, SL: 4 };
const INTEGER_NAMES: Record<number, string> = { 1: "char", 2: "int", 4: "long", 8: "long long" };

function integer(size: number, isSigned: boolean): CType {
  const name = INTEGER_NAMES[size];
  if (!name) return { kind: "opaque", size };
  const sign = isSigned ? (size === 1 ? "signed " : "") : "unsigned ";
  return { kind: "integer", name: sign + name, size, isSigned };
}

function scalar(letters: string, isSigned: boolean, size: number | undefined): CType {
  if (letters === "SV") return { kind: "void" };
  if (letters === "SF") return { kind: "float", name: "float", size: 4 };
  if (letters === "" && (size ?? 1) === 1)
    return { kind: "integer", name: "_Bool", size: 1, isSigned: false, style: "boolean" };
  // Only its size tells a long long from an int.
  const bytes = letters === "SI" || letters === "" ? (size ?? 2) : INTEGER_SIZES[letters];
  return bytes === undefined ? { kind: "opaque", size } : integer(bytes, isSigned);
}

export class SdccTypes {
  readonly table: CType[] = [];
  readonly #ids = new Map<string, TypeId>();
  /** The structs that are in the table, and whose members are not yet. */
  readonly #waiting: { module: Module; records: MemberRecord[]; members: Member[] }[] = [];

  constructor(private readonly modules: Module[]) {}

  idOf(module: Module, type: RecordedType): TypeId {
    const id = this.#ofChain(module, type);
    for (let next = this.#waiting.pop(); next; next = this.#waiting.pop()) {
      const { module, records, members } = next;
      for (const record of records) members.push(this.#member(module, record, members.at(-1)));
    }
    return id;
  }

  add(type: CType, key = JSON.stringify(type)): TypeId {
    const id = this.#ids.get(key) ?? this.table.push(type) - 1;
    this.#ids.set(key, id);
    return id;
  }

  #ofChain(module: Module, { chain, size }: RecordedType): TypeId {
    const parts = chain.split(",");
    return parts.length > MAX_TYPE_DEPTH
      ? this.add({ kind: "opaque", size })
      : this.#ofParts(module, parts, size);
  }

  #ofParts(module: Module, [part = "", ...inner]: string[], size: number | undefined): TypeId {
    if (part === "DF") return this.add({ kind: "function" });
    const [, length] = ARRAY.exec(part) ?? [];
    if (length !== undefined) {
      const count = Number(length) || undefined;
      const of = this.#ofParts(module, inner, size && count ? size / count : undefined);
      return this.add({ kind: "array", of, count });
    }
    if (inner.length > 0)
      return this.add({ kind: "pointer", size: POINTER_SIZE, to: this.#ofParts(module, inner, undefined) });
    const [letters = "", sign] = part.split(":");
    return letters.startsWith("ST")
      ? this.#struct(module, letters.slice(2))
      : this.add(scalar(letters, sign === "S", size));
  }

  #struct(own: Module, tag: string): TypeId {
    const name = MADE_UP_TAG.test(tag) ? undefined : tag;
    const isDefinedIn = (module: Module) => Boolean(module.structs.get(tag)?.length);
    // A file may only declare a struct, and point to one that another file defines.
    const others = isDefinedIn(own) || !name ? [] : this.modules.filter(isDefinedIn);
    const forms = new Set(others.map(({ structs }) => JSON.stringify(structs.get(tag))));
    const module = (forms.size === 1 && others[0]) || own;
    const records = module.structs.get(tag) ?? [];
    if (records.length === 0) return this.add({ kind: "opaque", name: `struct ${name ?? "{…}"}` });
    const key = `${this.modules.indexOf(module)} ${tag}`;
    const members: Member[] = [];
    if (!this.#ids.has(key)) this.#waiting.push({ module, records, members });
    const size = records.reduce((end, { offset, size }) => Math.max(end, offset + size), 0);
    const wholes = records.filter(({ chain }) => !BIT_FIELD.test(chain) && chain !== BOOL_BIT_FIELD);
    const isUnion = wholes.length > 1 && records.every(({ offset }) => offset === 0);
    return this.add({ kind: isUnion ? "union" : "struct", name, size, members }, key);
  }

  #member(module: Module, record: MemberRecord, previous: Member | undefined): Member {
    const { name, offset, size: bytes, chain } = record;
    const [, shift, size, sign] = BIT_FIELD.exec(chain) ?? [];
    if (sign) {
      const bits = { bytes, shift: Number(shift), size: Number(size) };
      return { name, offset, bits, type: this.add(integer(bits.size > 16 ? 4 : 2, sign === "S")) };
    }
    const member = { name, offset, type: this.#ofChain(module, record) };
    if (chain !== BOOL_BIT_FIELD) return member;
    // Its place in the byte is not recorded, but it follows the field before it, even one that is only padding.
    const taken = previous?.bits
      ? (previous.offset - offset) * 8 + previous.bits.shift + previous.bits.size
      : 0;
    return { ...member, bits: { bytes: 1, shift: Math.max(0, taken), size: 1 } };
  }
}
