import { hex, type Reader, signed, signedHex } from "./reader.ts";

export interface Context {
  reader: Reader;
  opcode: number;
  /** The size of an immediate operand, in bytes. */
  size: number;
  /** How the instruction uses an address. LEA and PEA only compute it. */
  role: "operand" | "target" | "value";
}

/** The chip has 24 address lines. */
export const ADDRESS_MASK = 0xffffff;

/** Which modes each class has: Dn, An, (An), (An)+, -(An), d(An), d(An,Xn), .W, .L, d(PC), d(PC,Xn), #. */
export const CLASSES: Record<string, string> = {
  any: "xxxxxxxxxxxx",
  data: "x-xxxxxxxxxx",
  storedData: "x-xxxxxxxxx-",
  alterable: "xxxxxxxxx---",
  alterableData: "x-xxxxxxx---",
  destination: "x-xxxxxxx---",
  alterableMemory: "--xxxxxxx---",
  control: "--x--xxxxxx-",
  saved: "--x-xxxxx---",
  restored: "--xx-xxxxxx-",
};
const [ADDRESS_REGISTER, PREDECREMENT] = [1, 4];

/** Returns the mode, as an index into a row of `CLASSES`, and the register. MOVE's destination swaps the two fields. */
function fields(opcode: number, kind: string): [number, number] {
  const [mode, register] =
    kind === "destination" ? [(opcode >> 6) & 7, (opcode >> 9) & 7] : [(opcode >> 3) & 7, opcode & 7];
  return [mode === 7 ? 7 + register : mode, register];
}

export function allows(kind: string, opcode: number, size: number): boolean {
  const [mode] = fields(opcode, kind);
  return CLASSES[kind]?.[mode] === "x" && !(mode === ADDRESS_REGISTER && size === 1);
}

export const addressRegister = (number: number) => (number === 7 ? "sp" : `a${number}`);

export const signedWord = (reader: Reader) => signed(reader.takeBigEndian(2), 16);

export function immediate({ reader, size }: Context): string {
  const value = reader.takeBigEndian(Math.max(size, 2));
  return hex(size === 1 ? value & 0xff : value, size * 2);
}

export function named(
  { reader, role }: Context,
  address: number,
  number = hex(address & ADDRESS_MASK, 6),
): string {
  return role === "value"
    ? (reader.nameOf(address & ADDRESS_MASK) ?? number)
    : reader[role](address & ADDRESS_MASK, number);
}

/** The 68000 ignores the bits that its successors use for a scale and longer forms. */
function indexWord(reader: Reader): [offset: number, index: string] {
  const word = reader.takeBigEndian(2);
  const number = (word >> 12) & 7;
  return [
    signed(word, 8),
    `${word & 0x8000 ? addressRegister(number) : `d${number}`}.${word & 0x800 ? "l" : "w"}`,
  ];
}

export function effectiveAddress(kind: string, context: Context): string {
  const { reader, role } = context;
  const [mode, number] = fields(context.opcode, kind);
  const base = addressRegister(number);
  const pc = reader.next;
  switch (mode) {
    case 5:
      return `${signedHex(signedWord(reader))}(${base})`;
    case 6: {
      const [offset, index] = indexWord(reader);
      return `${signedHex(offset)}(${base},${index})`;
    }
    case 7: {
      const address = signedWord(reader);
      return `(${named(context, address, hex(address >>> 0, 4))}).w`;
    }
    case 8: {
      const address = reader.takeBigEndian(4);
      return `(${named(context, address, hex(address, 6))}).l`;
    }
    case 9:
      return `${named(context, pc + signedWord(reader))}(pc)`;
    case 10: {
      const [offset, index] = indexWord(reader);
      // A jump into a table does not say where it lands.
      return `${named({ ...context, role: role === "target" ? "value" : role }, pc + offset)}(pc,${index})`;
    }
    case 11:
      return `#${immediate(context)}`;
    default:
      return [`d${number}`, base, `(${base})`, `(${base})+`, `-(${base})`][mode] as string;
  }
}

/** MOVEM's registers, as in `d0-d2/a4`. The mask is mirrored when they are pushed. */
export function registerList(mask: number, opcode: number): string {
  const bits = [...mask.toString(2).padStart(16, "0")];
  if (fields(opcode, "saved")[0] !== PREDECREMENT) bits.reverse();
  const ranges = ["d", "a"].flatMap((letter, half) => {
    const eight = bits.join("").slice(half * 8, half * 8 + 8);
    return Array.from(eight.matchAll(/1+/g), ({ index, 0: run }) =>
      run.length === 1 ? `${letter}${index}` : `${letter}${index}-${letter}${index + run.length - 1}`,
    );
  });
  return ranges.join("/") || "#0";
}
