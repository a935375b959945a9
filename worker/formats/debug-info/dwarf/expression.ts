/** Decodes a location expression into a form that stands alone, with one spelling for each operation. */

import { Attribute, IS_SIGNED, Op } from "./constants.ts";
import type { Cursor } from "./cursor.ts";
import type { Unit } from "./entries.ts";
import type { Expression, Operation } from "./routine.ts";

/** What GCC writes before DWARF 5 for the operations that it standardised. */
const GNU_SPELLINGS: Record<number, number> = {
  242: Op.IMPLICIT_POINTER,
  243: Op.ENTRY_VALUE,
  244: Op.CONST_TYPE,
  245: Op.REGVAL_TYPE,
  246: Op.DEREF_TYPE,
  247: Op.CONVERT,
  249: Op.REINTERPRET,
};
const WITHOUT_OPERANDS: number[] = [Op.NOP, Op.CALL_FRAME_CFA, Op.STACK_VALUE, Op.GNU_UNINIT];
/** Stands for an operation that romtab cannot work out. */
const UNKNOWN: Operation = [0];

const isAmong = (code: number, first: number, count = 32) => code >= first && code < first + count;
const low32 = (value: bigint) => Number(BigInt.asIntN(32, value));

/** Gives an integer type's size and 1 if it is signed, or nothing for DWARF's generic type. */
function typed(code: number, unit: Unit, offset: number, ...operands: number[]): Operation {
  if (offset === 0) return code === Op.CONVERT || code === Op.REINTERPRET ? [code] : UNKNOWN;
  const type = unit.entryAt(unit.offset + offset);
  const size = type?.number(Attribute.BYTE_SIZE) ?? 0;
  const isSigned = IS_SIGNED[type?.number(Attribute.ENCODING) ?? 0];
  return isSigned === undefined || size < 1 || size > 16
    ? UNKNOWN
    : [code, size, Number(isSigned), ...operands];
}

/** Only the value that a register had on entry can be known later. */
function entryValue(inner: Cursor): Operation {
  const code = inner.u8();
  return isAmong(code, Op.REG0) && inner.isAtEnd ? [Op.ENTRY_VALUE, code - Op.REG0] : UNKNOWN;
}

/** Returns undefined for an operation whose length is not known. A jump's operand is still an offset in the section. */
function readOperation(cursor: Cursor, unit: Unit): Operation | undefined {
  const written = cursor.u8();
  const code = GNU_SPELLINGS[written] ?? written;
  if (isAmong(code, Op.LIT0)) return [Op.CONSTS, code - Op.LIT0];
  if (isAmong(code, Op.REG0)) return [Op.REGX, code - Op.REG0];
  if (isAmong(code, Op.BREG0)) return [Op.BREGX, code - Op.BREG0, cursor.sleb()];
  if (code >= Op.CONST1U && code <= Op.CONST4S) {
    const size = 2 ** ((code - Op.CONST1U) >> 1);
    return [Op.CONSTS, code % 2 === 1 ? cursor.signed(size) : cursor.unsigned(size)];
  }
  switch (code) {
    case Op.ADDR:
      return [code, cursor.u32()];
    case Op.ADDRX:
      return [Op.ADDR, unit.addressAt(cursor.uleb())];
    case Op.CONST8U:
    case Op.CONST8S:
      return [Op.CONSTS, low32(cursor.u64())];
    case Op.CONSTU:
    case Op.CONSTS:
      return [Op.CONSTS, low32(cursor.wideLeb(code === Op.CONSTS))];
    case Op.PLUS_UCONST:
      return [code, low32(cursor.wideLeb(false))];
    case Op.DEREF:
      return [Op.DEREF_SIZE, 4];
    case Op.DUP:
    case Op.OVER:
      return [Op.PICK, code === Op.DUP ? 0 : 1];
    case Op.PICK:
    case Op.DEREF_SIZE:
      return [code, cursor.u8()];
    case Op.BRA:
    case Op.SKIP:
      return [code, cursor.signed(2) + cursor.at];
    case Op.REGX:
      return [code, cursor.uleb()];
    case Op.FBREG:
      return [code, cursor.sleb()];
    case Op.BREGX:
      return [code, cursor.uleb(), cursor.sleb()];
    case Op.PIECE:
      return [Op.BIT_PIECE, 8 * cursor.uleb(), 0];
    case Op.BIT_PIECE:
      return [code, cursor.uleb(), cursor.uleb()];
    case Op.IMPLICIT_VALUE:
      return [code, ...cursor.block(cursor.uleb()).rest()];
    case Op.IMPLICIT_POINTER:
    case Op.GNU_PARAMETER_REF:
      cursor.skip(4);
      if (code === Op.IMPLICIT_POINTER) cursor.sleb();
      return [code];
    case Op.ENTRY_VALUE:
      return entryValue(cursor.block(cursor.uleb()));
    case Op.CONST_TYPE:
      return typed(code, unit, cursor.uleb(), ...cursor.block(cursor.u8()).rest());
    case Op.REGVAL_TYPE:
    case Op.DEREF_TYPE: {
      const operand = code === Op.REGVAL_TYPE ? cursor.uleb() : cursor.u8();
      return typed(code, unit, cursor.uleb(), operand);
    }
    case Op.CONVERT:
    case Op.REINTERPRET:
      return typed(code, unit, cursor.uleb());
    default:
      return (code >= Op.DROP && code <= Op.NE) || WITHOUT_OPERANDS.includes(code) ? [code] : undefined;
  }
}

/** In the result, a jump's operand is the index of the operation that it goes to. */
export function readExpression(cursor: Cursor, unit: Unit): Expression {
  const operations: Expression = [];
  const indexes = new Map<number, number>();
  while (!cursor.isAtEnd) {
    indexes.set(cursor.at, operations.length);
    const operation = readOperation(cursor, unit);
    if (!operation) return [UNKNOWN];
    cursor.section.budget.keep();
    operations.push(operation);
  }
  indexes.set(cursor.end, operations.length);
  return operations.map((operation) => {
    const [code, target = 0] = operation;
    if (code !== Op.BRA && code !== Op.SKIP) return operation;
    const index = indexes.get(target);
    return index === undefined ? UNKNOWN : [code, index];
  });
}
