/** Reads `.debug_info`: a tree of entries for each unit, which is usually one source file. */

import { Attribute, Form } from "./constants.ts";
import { Cursor, DamagedDwarf, UnreadableDwarf } from "./cursor.ts";
import { readValue, type Value } from "./forms.ts";
import type { Sections } from "./sections.ts";

const MAX_ATTRIBUTES = 100;
const LONGEST_NAME = 200;
const MAX_DEPTH = 200;
/** An inlined copy of a C++ method is three steps from the declaration that has its name. */
const MAX_ORIGINS = 8;
const NO_CHILDREN: Entry[] = [];
const UnitType = { TYPE: 2, SKELETON: 4 } as const;
const UNIT_REFERENCES: number[] = [Form.REF1, Form.REF2, Form.REF4, Form.REF8, Form.REF_UDATA];
const STRING_INDEXES: number[] = [Form.STRX, Form.STRX1, Form.STRX2, Form.STRX3, Form.STRX4];
const ADDRESS_INDEXES: number[] = [Form.ADDRX, Form.ADDRX1, Form.ADDRX2, Form.ADDRX3, Form.ADDRX4];

interface Abbreviation {
  tag: number;
  hasChildren: boolean;
  attributes: number[];
  forms: number[];
  /** The values of the attributes whose form is `IMPLICIT_CONST`. */
  constants: Value[];
}

/** A search is quicker here than a map of millions of entries, and takes no memory. */
function lastUpTo<Item extends { offset: number }>(items: Item[], offset: number): Item | undefined {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((items[middle] as Item).offset <= offset) low = middle + 1;
    else high = middle;
  }
  return items[low - 1];
}

export class Unit {
  /** In the order of the file, so the first is the root. */
  readonly entries: Entry[] = [];

  constructor(
    readonly sections: Sections,
    readonly offset: number,
    readonly version: number,
    /** Every unit of the file, in its order. */
    private readonly units: Unit[],
    /** The types that have units of their own. */
    readonly bySignature: Map<Value, number>,
  ) {}

  get root(): Entry {
    return this.entries[0] as Entry;
  }

  /** The offset is in the section, and may be in another unit. */
  entryAt(offset: number): Entry | undefined {
    const found = lastUpTo(lastUpTo(this.units, offset)?.entries ?? [], offset);
    return found?.offset === offset ? found : undefined;
  }

  addressAt(index: number): number {
    const base = this.root.number(Attribute.ADDRESSES_BASE) ?? 0;
    return this.sections.open("addresses", base + 4 * index).u32();
  }
}

export class Entry {
  readonly children: Entry[];

  constructor(
    readonly unit: Unit,
    readonly offset: number,
    readonly parent: Entry | undefined,
    private readonly abbreviation: Abbreviation,
    private readonly values: Value[],
  ) {
    this.children = abbreviation.hasChildren ? [] : NO_CHILDREN;
  }

  get tag(): number {
    return this.abbreviation.tag;
  }

  get name(): string | undefined {
    return this.holderOf(Attribute.NAME)?.text(Attribute.NAME)?.slice(0, LONGEST_NAME);
  }

  get type(): Entry | undefined {
    return this.holderOf(Attribute.TYPE)?.reference(Attribute.TYPE);
  }

  /** The entry that this one is a copy or the definition of, and then that one's, starting with this one itself. */
  get lineage(): Entry[] {
    const lineage: Entry[] = [];
    for (let entry: Entry | undefined = this; entry; ) {
      if (lineage.push(entry) > MAX_ORIGINS) throw this.damaged("is a copy of itself");
      entry = entry.reference(Attribute.ORIGIN) ?? entry.reference(Attribute.SPECIFICATION);
    }
    return lineage;
  }

  damaged(what: string): DamagedDwarf {
    return new DamagedDwarf(`the entry at offset 0x${this.offset.toString(16)} of .debug_info ${what}`);
  }

  has(attribute: number): boolean {
    return this.abbreviation.attributes.includes(attribute);
  }

  /** Finds the nearest entry of the lineage that has an attribute. */
  holderOf(attribute: number): Entry | undefined {
    if (this.has(attribute)) return this;
    const isCopy = this.has(Attribute.ORIGIN) || this.has(Attribute.SPECIFICATION);
    return isCopy ? this.lineage.find((entry) => entry.has(attribute)) : undefined;
  }

  form(attribute: number): number {
    return this.abbreviation.forms[this.abbreviation.attributes.indexOf(attribute)] ?? 0;
  }

  /** Undefined also where the value is worked out at run time, as the length of a variable array is. */
  constant(attribute: number): number | bigint | undefined {
    const value = this.#value(attribute);
    const form = this.form(attribute);
    if (form === Form.REF_ADDR || UNIT_REFERENCES.includes(form)) return undefined;
    return typeof value === "number" || typeof value === "bigint" ? value : undefined;
  }

  number(attribute: number): number | undefined {
    const value = this.constant(attribute);
    return typeof value === "number" ? value : undefined;
  }

  /** Undefined unless the value is in one of the forms of an address. */
  address(attribute: number): number | undefined {
    const [form, value] = [this.form(attribute), this.number(attribute)];
    if (value !== undefined && ADDRESS_INDEXES.includes(form)) return this.unit.addressAt(value);
    return form === Form.ADDR ? value : undefined;
  }

  block(attribute: number): Cursor | undefined {
    const value = this.#value(attribute);
    return value instanceof Cursor ? new Cursor(value.section, value.at, value.end) : undefined;
  }

  text(attribute: number): string | undefined {
    const [form, value] = [this.form(attribute), this.#value(attribute)];
    if (typeof value !== "number") return typeof value === "string" ? value : undefined;
    const { sections, root } = this.unit;
    if (form === Form.STRP) return sections.textAt("strings", value);
    if (form === Form.LINE_STRP) return sections.textAt("lineStrings", value);
    if (!STRING_INDEXES.includes(form)) return undefined;
    const base = root.number(Attribute.STRING_OFFSETS_BASE) ?? 0;
    return sections.textAt("strings", sections.open("stringOffsets", base + 4 * value).u32());
  }

  reference(attribute: number): Entry | undefined {
    const [form, value] = [this.form(attribute), this.#value(attribute)];
    if (value === undefined) return undefined;
    const { offset, bySignature } = this.unit;
    const base = form === Form.REF_ADDR ? 0 : offset;
    const found = this.unit.entryAt(
      form === Form.REF_SIG8 ? (bySignature.get(value) ?? -1) : base + Number(value),
    );
    if (found) return found;
    if (form === Form.REF_SIG8)
      throw new UnreadableDwarf(
        "has its types in a section of their own. Build without -fdebug-types-section",
      );
    throw this.damaged("refers to one that is not there");
  }

  #value(attribute: number): Value | undefined {
    const index = this.abbreviation.attributes.indexOf(attribute);
    return index < 0 ? undefined : this.values[index];
  }
}

function readAbbreviations(cursor: Cursor): Map<number, Abbreviation> {
  const table = new Map<number, Abbreviation>();
  for (let code = cursor.uleb(); code !== 0; code = cursor.uleb()) {
    const [tag, hasChildren] = [cursor.uleb(), cursor.u8() !== 0];
    const abbreviation: Abbreviation = { tag, hasChildren, attributes: [], forms: [], constants: [] };
    for (let attribute = cursor.uleb(), form = cursor.uleb(); attribute !== 0; ) {
      if (abbreviation.attributes.push(attribute) > MAX_ATTRIBUTES)
        throw cursor.damaged("has a list that does not end");
      abbreviation.forms.push(form);
      abbreviation.constants.push(form === Form.IMPLICIT_CONST ? readValue(cursor, Form.SDATA) : 0);
      [attribute, form] = [cursor.uleb(), cursor.uleb()];
    }
    cursor.section.budget.keep();
    table.set(code, abbreviation);
  }
  return table;
}

function readEntries(cursor: Cursor, unit: Unit, table: Map<number, Abbreviation>): void {
  const parents: Entry[] = [];
  while (!cursor.isAtEnd) {
    const offset = cursor.at;
    const code = cursor.uleb();
    if (code === 0) {
      parents.pop();
      continue;
    }
    const abbreviation = table.get(code);
    if (!abbreviation) throw cursor.damaged(`has an entry of the unknown kind ${code}`);
    unit.sections.budget.spend(abbreviation.forms.length);
    const values = abbreviation.forms.map((form, index) => {
      if (form === Form.IMPLICIT_CONST) return abbreviation.constants[index] as Value;
      return readValue(cursor, form === Form.INDIRECT ? cursor.uleb() : form);
    });
    const entry = new Entry(unit, offset, parents.at(-1), abbreviation, values);
    entry.parent?.children.push(entry);
    unit.entries.push(entry);
    unit.sections.budget.keep();
    if (abbreviation.hasChildren && parents.push(entry) > MAX_DEPTH)
      throw cursor.damaged(`has entries that are nested more than ${MAX_DEPTH} deep`);
    if (entry.has(Attribute.SPLIT_FILE) || entry.has(Attribute.GNU_SPLIT_FILE)) throw splitOff();
  }
}

const splitOff = () => new UnreadableDwarf("is in separate .dwo files. Build without -gsplit-dwarf");

export function readVersion(cursor: Cursor): number {
  const version = cursor.unsigned(2);
  if (version < 2 || version > 5) throw cursor.damaged(`claims to be of DWARF version ${version}`);
  return version;
}

export function readUnits(sections: Sections): Unit[] {
  const units: Unit[] = [];
  const bySignature = new Map<Value, number>();
  const tables = new Map<number, Map<number, Abbreviation>>();
  for (const all = sections.open("info"); !all.isAtEnd; ) {
    const offset = all.at;
    const cursor = all.record();
    if (cursor.isAtEnd) continue;
    const version = readVersion(cursor);
    // From version 5, the unit's type and the size of an address precede the offset. Before that, the size follows it.
    const [type, earlySize] = version >= 5 ? [cursor.u8(), cursor.u8()] : [];
    const tableOffset = cursor.u32();
    if ((earlySize ?? cursor.u8()) !== 4)
      throw new UnreadableDwarf("is for a CPU whose addresses are not 32 bits");
    if (type === UnitType.SKELETON) throw splitOff();
    if (type === UnitType.TYPE) bySignature.set(readValue(cursor, Form.REF_SIG8), offset + cursor.u32());
    const table = tables.get(tableOffset) ?? readAbbreviations(sections.open("abbreviations", tableOffset));
    tables.set(tableOffset, table);
    const unit = new Unit(sections, offset, version, units, bySignature);
    readEntries(cursor, unit, table);
    if (unit.entries.length > 0) units.push(unit);
  }
  return units;
}
