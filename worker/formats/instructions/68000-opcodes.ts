/**
 * The 68000's opcodes in Motorola's syntax. A dot in a pattern is any bit, and the first row that fits wins.
 * In a mnemonic, S is the size in bits 7-6 and C the condition. X is the register in bits 11-9, and Y the
 * one in bits 2-0. A word in angle brackets is an effective address of that class.
 */
const immediates = Object.entries({
  ori: "000",
  andi: "001",
  subi: "010",
  addi: "011",
  eori: "101",
  cmpi: "110",
});
const bitOperations = Object.entries({ bchg: "01", bclr: "10", bset: "11" });
const shifts = Object.entries({ as: "00", ls: "01", rox: "10", ro: "11" }).flatMap(([name, kind]) => [
  [`${name}r`, kind, "0"],
  [`${name}l`, kind, "1"],
]);

const rows = (choices: string[][], write: (...parts: string[]) => string) =>
  choices.map((parts) => write(...parts)).join("\n");

const TABLE = `
  ${rows(
    immediates.filter(([name]) => /or|and/.test(name)),
    (name, bits) => `
  0000 ${bits}0 0011 1100  ${name}.b #number, ccr
  0000 ${bits}0 0111 1100  ${name}.w #number, sr`,
  )}
  ${rows(immediates, (name, bits) => `0000 ${bits}0 .... ....  ${name}.S #number, <alterableData>`)}
  0000 ...1 0000 1...  movep.w offset(aY), dX
  0000 ...1 0100 1...  movep.l offset(aY), dX
  0000 ...1 1000 1...  movep.w dX, offset(aY)
  0000 ...1 1100 1...  movep.l dX, offset(aY)
  0000 ...1 00.. ....  btst dX, <data>
  0000 1000 00.. ....  btst #bit, <storedData>
  ${rows(
    bitOperations,
    (name, bits) => `
  0000 ...1 ${bits}.. ....  ${name} dX, <alterableData>
  0000 1000 ${bits}.. ....  ${name} #bit, <alterableData>`,
  )}
  0001 .... .... ....  move.b <any>, <destination>
  0010 ...0 01.. ....  movea.l <any>, aX
  0010 .... .... ....  move.l <any>, <destination>
  0011 ...0 01.. ....  movea.w <any>, aX
  0011 .... .... ....  move.w <any>, <destination>
  0100 0000 11.. ....  move.w sr, <alterableData>
  0100 0100 11.. ....  move.w <data>, ccr
  0100 0110 11.. ....  move.w <data>, sr
  0100 0000 .... ....  negx.S <alterableData>
  0100 0010 .... ....  clr.S <alterableData>
  0100 0100 .... ....  neg.S <alterableData>
  0100 0110 .... ....  not.S <alterableData>
  0100 1000 00.. ....  nbcd <alterableData>
  0100 1000 0100 0...  swap dY
  0100 1000 01.. ....  pea <control>
  0100 1000 1000 0...  ext.w dY
  0100 1000 1100 0...  ext.l dY
  0100 1000 10.. ....  movem.w list, <saved>
  0100 1000 11.. ....  movem.l list, <saved>
  0100 1100 10.. ....  movem.w <restored>, list
  0100 1100 11.. ....  movem.l <restored>, list
  0100 1010 1111 1100  illegal
  0100 1010 11.. ....  tas <alterableData>
  0100 1010 .... ....  tst.S <alterableData>
  0100 1110 0100 ....  trap #vector
  0100 1110 0101 0...  link aY, #offset
  0100 1110 0101 1...  unlk aY
  0100 1110 0110 0...  move.l aY, usp
  0100 1110 0110 1...  move.l usp, aY
  0100 1110 0111 0000  reset
  0100 1110 0111 0001  nop
  0100 1110 0111 0010  stop #number
  0100 1110 0111 0011  rte
  0100 1110 0111 0101  rts
  0100 1110 0111 0110  trapv
  0100 1110 0111 0111  rtr
  0100 1110 10.. ....  jsr <control>
  0100 1110 11.. ....  jmp <control>
  0100 ...1 10.. ....  chk.w <data>, dX
  0100 ...1 11.. ....  lea <control>, aX
  0101 .... 1100 1...  dbC dY, far
  0101 .... 11.. ....  sC <alterableData>
  0101 ...0 .... ....  addq.S #quick, <alterable>
  0101 ...1 .... ....  subq.S #quick, <alterable>
  0110 0000 0000 0000  bra.w far
  0110 0000 .... ....  bra.s near
  0110 0001 0000 0000  bsr.w far
  0110 0001 .... ....  bsr.s near
  0110 .... 0000 0000  bC.w far
  0110 .... .... ....  bC.s near
  0111 ...0 .... ....  moveq #small, dX
  1100 ...1 0100 0...  exg dX, dY
  1100 ...1 0100 1...  exg aX, aY
  1100 ...1 1000 1...  exg dX, aY
  ${rows(
    [
      ["1000", "or", "div", "sbcd"],
      ["1100", "and", "mul", "abcd"],
    ],
    (bits, logic, product, decimal) => `
  ${bits} ...0 11.. ....  ${product}u.w <data>, dX
  ${bits} ...1 11.. ....  ${product}s.w <data>, dX
  ${bits} ...1 0000 0...  ${decimal} dY, dX
  ${bits} ...1 0000 1...  ${decimal} -(aY), -(aX)
  ${bits} ...0 .... ....  ${logic}.S <data>, dX
  ${bits} ...1 .... ....  ${logic}.S dX, <alterableMemory>`,
  )}
  ${rows(
    Object.entries({ sub: "1001", cmp: "1011", add: "1101" }),
    (name, bits) => `
  ${bits} ...0 11.. ....  ${name}a.w <any>, aX
  ${bits} ...1 11.. ....  ${name}a.l <any>, aX
  ${bits} ...0 .... ....  ${name}.S <any>, dX`,
  )}
  ${rows(
    Object.entries({ sub: "1001", add: "1101" }),
    (name, bits) => `
  ${bits} ...1 ..00 0...  ${name}x.S dY, dX
  ${bits} ...1 ..00 1...  ${name}x.S -(aY), -(aX)
  ${bits} ...1 .... ....  ${name}.S dX, <alterableMemory>`,
  )}
  1011 ...1 ..00 1...  cmpm.S (aY)+, (aX)+
  1011 ...1 .... ....  eor.S dX, <alterableData>
  ${rows(
    shifts,
    (name, kind, left) => `
  1110 0${kind}${left} 11.. ....  ${name}.w <alterableMemory>
  1110 ...${left} ..0${kind}...  ${name}.S #quick, dY
  1110 ...${left} ..1${kind}...  ${name}.S dX, dY`,
  )}`;

export const CONDITIONS = "t f hi ls cc cs ne eq vc vs pl mi ge lt gt le".split(" ");

export const ROWS = Array.from(TABLE.matchAll(/^ *([01. ]+) {2}(\S+) ?(.*)$/gm), (row) => {
  const [, pattern = "", mnemonic = "", operands = ""] = row;
  const bits = pattern.replaceAll(" ", "");
  return {
    mask: Number.parseInt(bits.replaceAll("0", "1").replaceAll(".", "0"), 2),
    match: Number.parseInt(bits.replaceAll(".", "0"), 2),
    mnemonic,
    operands,
  };
});
