/** Reads two facts from DWARF 2 to 5: whether a variable is signed, and which function a static belongs to. */
import { viewOf } from "../../base/bytes.ts";

const Tag = { ENUMERATION: 0x04, POINTER: 0x0f, REFERENCE: 0x10, SUBPROGRAM: 0x2e, VARIABLE: 0x34 } as const;
/** These are typedef, const, volatile, restrict and _Atomic. */
const TRANSPARENT_TAGS = [0x16, 0x26, 0x35, 0x37, 0x47];
const Attribute = {
  LOCATION: 0x02,
  NAME: 0x03,
  ORIGIN: 0x31,
  ENCODING: 0x3e,
  SPECIFICATION: 0x47,
  TYPE: 0x49,
} as const;
const TYPE_ATTRIBUTES: number[] = [Attribute.TYPE, Attribute.SPECIFICATION, Attribute.ORIGIN];
/** Whether each integer encoding is signed: boolean, signed, signed char, unsigned, unsigned char and UTF. */
const SIGNED: Record<number, boolean> = { 2: false, 5: true, 6: true, 7: false, 8: false, 16: false };
const Form = { STRING: 0x08, STRP: 0x0e, REF_ADDR: 0x10, IMPLICIT_CONST: 0x21 } as const;
/** The numeric forms, by their size in bytes on a 32-bit target. */
const FIXED_FORMS: [size: number, forms: number[]][] = [
  [0, [0x19, Form.IMPLICIT_CONST]],
  [1, [0x0b, 0x0c, 0x11, 0x25, 0x29]],
  [2, [0x05, 0x12, 0x26, 0x2a]],
  [3, [0x27, 0x2b]],
  [4, [0x01, 0x06, Form.STRP, Form.REF_ADDR, 0x13, 0x17, 0x1c, 0x1d, 0x1f, 0x28, 0x2c]],
  [8, [0x07, 0x14, 0x20, 0x24]],
  [16, [0x1e]],
];
const FORM_SIZES = new Map(FIXED_FORMS.flatMap(([size, forms]) => forms.map((form) => [form, size])));
const LEB_FORMS = [0x0d, 0x0f, 0x15, 0x1a, 0x1b, 0x22, 0x23];
/** The block forms, with the size of the length that precedes each. 0 stands for a LEB128. */
const BLOCK_FORMS: Record<number, number> = { 3: 2, 4: 4, 9: 0, 10: 1, 24: 0 };
const OP_ADDR = 0x03;
const DEEPEST_TYPE = 32;

interface Abbreviation {
  tag: number;
  hasChildren: boolean;
  fields: { attribute: number; form: number; constant: number }[];
}

interface Entry {
  tag: number;
  /** The offset of the entry for its type, or of the declaration that gives its type. */
  next?: number;
  encoding?: number;
  address?: number | undefined;
  /** Where its name starts, in `.debug_info` or else in `.debug_str`. */
  name?: { isInline: boolean; offset: number };
  /** The function that it is inside. */
  routine: Entry | undefined;
}

export interface Variable {
  /** This is undefined unless the variable is an integer, an enum or a pointer. */
  isSigned: boolean | undefined;
  routine: Entry["name"];
}

/** Throws a `RangeError` at the end of its bytes. */
class Cursor {
  readonly #view: DataView;

  constructor(
    bytes: Uint8Array,
    private readonly isLittle: boolean,
    public at = 0,
  ) {
    this.#view = viewOf(bytes);
  }

  fixed(size: number): number {
    let value = 0;
    for (let index = 0; index < size; index++)
      value = value * 256 + this.#view.getUint8(this.at + (this.isLittle ? size - 1 - index : index));
    this.at += size;
    return value;
  }

  leb(): number {
    for (let [value, weight] = [0, 1]; ; weight *= 128) {
      const byte = this.fixed(1);
      value += (byte & 0x7f) * weight;
      if (byte < 0x80) return value;
    }
  }

  /** Reads a field, and returns its number or the address that its block holds. */
  field(form: number): number | undefined {
    const size = FORM_SIZES.get(form);
    if (size !== undefined) return this.fixed(size);
    if (LEB_FORMS.includes(form)) return this.leb();
    if (form === Form.STRING) {
      while (this.fixed(1) !== 0);
      return undefined;
    }
    const lengthSize = BLOCK_FORMS[form];
    if (lengthSize === undefined) throw new RangeError(`Unknown form ${form}`);
    const length = lengthSize === 0 ? this.leb() : this.fixed(lengthSize);
    const end = this.at + length;
    const address = length === 5 && this.fixed(1) === OP_ADDR ? this.fixed(4) : undefined;
    this.at = end;
    return address;
  }
}

function readAbbreviations(cursor: Cursor): Map<number, Abbreviation> {
  const table = new Map<number, Abbreviation>();
  for (let code = cursor.leb(); code !== 0; code = cursor.leb()) {
    const abbreviation: Abbreviation = { tag: cursor.leb(), hasChildren: cursor.fixed(1) !== 0, fields: [] };
    for (
      let attribute = cursor.leb(), form = cursor.leb();
      attribute !== 0;
      attribute = cursor.leb(), form = cursor.leb()
    )
      abbreviation.fields.push({
        attribute,
        form,
        constant: form === Form.IMPLICIT_CONST ? cursor.leb() : 0,
      });
    table.set(code, abbreviation);
  }
  return table;
}

function readUnit(
  cursor: Cursor,
  abbreviationsAt: (offset: number) => Cursor,
  entries: Map<number, Entry>,
): void {
  const start = cursor.at;
  const end = start + 4 + cursor.fixed(4);
  // From version 5, the unit type and the address size precede the offset. Before that, the size follows it.
  const isVersion5 = cursor.fixed(2) >= 5;
  cursor.at += isVersion5 ? 2 : 0;
  const table = readAbbreviations(abbreviationsAt(cursor.fixed(4)));
  cursor.at += isVersion5 ? 0 : 1;
  const parents: Entry[] = [];
  while (cursor.at < end) {
    const offset = cursor.at;
    const code = cursor.leb();
    if (code === 0) {
      parents.pop();
      continue;
    }
    const abbreviation = table.get(code);
    if (!abbreviation) throw new RangeError(`Unknown abbreviation ${code}`);
    const parent = parents.at(-1);
    const entry: Entry = {
      tag: abbreviation.tag,
      routine: parent?.tag === Tag.SUBPROGRAM ? parent : parent?.routine,
    };
    if (abbreviation.hasChildren) parents.push(entry);
    for (const { attribute, form, constant } of abbreviation.fields) {
      const fieldStart = cursor.at;
      const value = cursor.field(form);
      if (attribute === Attribute.LOCATION && form in BLOCK_FORMS) entry.address = value;
      else if (attribute === Attribute.NAME && (form === Form.STRING || form === Form.STRP))
        entry.name = { isInline: form === Form.STRING, offset: value ?? fieldStart };
      else if (attribute === Attribute.ENCODING) entry.encoding = value || constant;
      else if (TYPE_ATTRIBUTES.includes(attribute))
        entry.next = (value ?? 0) + (form === Form.REF_ADDR ? 0 : start);
    }
    entries.set(offset, entry);
  }
}

function typeOf(variable: Entry, entries: Map<number, Entry>): Entry | undefined {
  let entry: Entry | undefined = variable;
  for (let depth = 0; entry && depth < DEEPEST_TYPE; depth++) {
    const isEnumOfType = entry.tag === Tag.ENUMERATION && entry.next !== undefined;
    if (entry.tag !== Tag.VARIABLE && !isEnumOfType && !TRANSPARENT_TAGS.includes(entry.tag)) return entry;
    entry = entries.get(entry.next ?? -1);
  }
  return undefined;
}

/** Returns the variables by address. */
export function variablesOf(
  info: Uint8Array,
  abbreviations: Uint8Array,
  isLittle: boolean,
): Map<number, Variable> {
  const entries = new Map<number, Entry>();
  try {
    for (const cursor = new Cursor(info, isLittle); cursor.at < info.length; )
      readUnit(cursor, (offset) => new Cursor(abbreviations, isLittle, offset), entries);
  } catch (error) {
    // The symbol table still gives the sizes of the rest, and results then say that their types are assumed.
    if (!(error instanceof RangeError)) throw error;
  }
  const variables = new Map<number, Variable>();
  for (const entry of entries.values()) {
    const type = entry.tag === Tag.VARIABLE ? typeOf(entry, entries) : undefined;
    if (!type || entry.address === undefined) continue;
    const isUnsigned = type.tag === Tag.POINTER || type.tag === Tag.REFERENCE || type.tag === Tag.ENUMERATION;
    variables.set(entry.address, {
      isSigned: SIGNED[type.encoding ?? 0] ?? (isUnsigned ? false : undefined),
      routine: entry.routine?.name,
    });
  }
  return variables;
}
