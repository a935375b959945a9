import { expect, test } from "vitest";
import { membersOf, sizeOf, spellType } from "../../base/expressions/type-names.ts";
import { withDeclarations } from "./declaration.ts";
import { DIALECTS } from "./dialects.ts";
import { declaratorOf, parseDeclarations, parseTypeName } from "./parse-declarations.ts";
import { TypeTable } from "./type-table.ts";

function read(source, options, dialect = DIALECTS.sdcc) {
  const table = new TypeTable(dialect);
  const found = parseDeclarations(source, table, options);
  const type = (text) => table.ref(parseTypeName(text, table));
  const spelt = found.variables.map(({ type, name }) => spellType(table.ref(type), name));
  return { ...found, table, type, spelt };
}

const HEADER = `\ufeff/* A header as people write them. */\r
#ifndef GAME_H\r
#define GAME_H\r
#include <gb/gb.h>\r
#ifdef __cplusplus
extern "C" {
#endif
#define BIT(n) (1u << (n))
#define COLUMNS 0x04 // of tiles
#define CELLS (COLUMNS * \\
  2)
#define PAIR(name) int8_t name##_x, name ## _y
#define TITLE "a; b // c"
#if CELLS > 8 || defined(BIG)
typedef uint32_t cell;
#elif defined __SDCC
typedef UINT8 cell;
#else
#error Unknown compiler
#endif
enum { SOLID = BIT(3), LAST = SOLID + 'a', };
typedef struct Room Room;
struct Room {
  cell cells[CELLS][sizeof(short)];
  PAIR(door);
  union { u16 both; struct { u8 low, high; }; };
  void (*enter)(Room *, int);
  const struct Room *volatile exits[2];
};
BANKREF_EXTERN(rooms)
extern Room rooms[], *current;
palette_t *fade(uint8_t steps) BANKED;
static inline int twice(int n) { int m = n; return m + n; }
volatile __at(0xFF44) uint8_t line;
#endif`;

test("a pasted header gives its types, constants and variables", () => {
  const { type, table, spelt, variables, undefinedMacros } = read(HEADER);
  const room = type("Room");
  expect(
    membersOf(room).map(({ name, type, offset }) => `${offset} ${spellType(table.ref(type), name)}`),
  ).toEqual([
    "0 cell cells[8][2]",
    "16 int8_t door_x",
    "17 int8_t door_y",
    "18 u16 both",
    "18 u8 low",
    "19 u8 high",
    "20 function (*enter)",
    "22 struct Room *exits[2]",
  ]);
  expect(sizeOf(room)).toBe(26);
  expect(["CELLS", "SOLID", "LAST", "TITLE"].map((name) => table.constantNamed(name))).toEqual([
    8,
    8,
    105,
    undefined,
  ]);
  expect(spelt).toEqual(["Room rooms[]", "Room *current", "uint8_t line"]);
  expect(variables.map(({ address }) => address)).toEqual([undefined, undefined, 0xff44]);
  expect(undefinedMacros).toEqual(["BIG"]);
});

test("each declaration can be read again on its own", () => {
  const source =
    "#define N 3\n#define MINUS -\n#pragma pack(2)\nstruct A { char c[N]; long n; };\n#pragma pack()\nenum { B = -MINUS 1 };";
  const again = read(
    read(source, {}, DIALECTS.gccArm)
      .declarations.map(({ source }) => source)
      .join("\n"),
    {},
    DIALECTS.gccArm,
  );
  expect(again.declarations.map(({ source }) => source)).toEqual([
    "#pragma pack(push, 2)\nstruct A { char c[3]; long n; };\n#pragma pack(pop)",
    "enum { B = -- 1 };",
    "#define N 3",
  ]);
  expect([
    sizeOf(again.type("A[2]")),
    sizeOf(again.type("struct { char c; A a; }")),
    again.table.constantNamed("B"),
  ]).toEqual([16, 10, 1]);
});

test("a new declaration takes the place of the one with its name", () => {
  const [before, after] = [
    "struct A { int a; }; enum { X };  struct B { int b; };",
    "struct A { int a; }; enum { X, Y };",
  ];
  const { list, displaced } = withDeclarations(read(before).declarations, read(after).declarations);
  expect([list, displaced].map((each) => each.map(({ source }) => source))).toEqual([
    ["struct A { int a; };", "struct B { int b; };", "enum { X, Y };"],
    ["enum { X };"],
  ]);
});

test("a whole C file gives the variables of its functions, and what is not understood is passed over", () => {
  const source = `#include "types.h"
mystery_t unknown;
static word table[] = {1, 2}, last;
word sum(const word values[4], struct P *p, ...) {
  register char i;
  word = 3;
  if (p) { long word; word = 1; }
  for (word k = 0; k < 2; k++) total(k);
  done: return 0;
}
word after;`;
  const include = (name) => (name === "types.h" ? "typedef unsigned word;" : undefined);
  const { variables, spelt, skipped } = read(source, { lenient: true, include });
  expect(
    variables.map((variable, at) => `${variable.line} ${variable.function ?? "-"} ${spelt[at]}`),
  ).toEqual([
    "3 - word table[]",
    "3 - word last",
    "4 sum word *values",
    "4 sum struct P *p",
    "5 sum char i",
    "7 sum long word",
    "8 sum word k",
    "11 - word after",
  ]);
  expect(skipped).toEqual([expect.stringContaining('Line 2: Unknown type "mystery_t"')]);
});

test.each([
  ["u8[16]", "u8 x[16]"],
  ["struct A *", "struct A *x"],
  ["int (*)[2]", "int (*x)[2]"],
  ["struct { u8 a[2]; }[3]", "struct { u8 a[2]; } x[3]"],
])("a variable of type %s is declared as %s", (type, declaration) => {
  expect(declaratorOf(type, "x", new TypeTable(DIALECTS.sdcc))).toBe(declaration);
});

test.each(
  [
    ["struct A {\n uint8t x; };", 'Line 2: Unknown type "uint8t". Did you mean "uint8_t"?'],
    ["struct A { u8 x }", 'Expected ";", and found "}"'],
    ["struct A { u8 x;", "found the end"],
    ["struct A { u8 x, x; };", '"x" is declared twice'],
    ["struct A { u8; };", "the name of a member"],
    ["struct A { struct A inside; };", 'The size of "struct A" is not known'],
    ["struct A { u8 x[SIZE]; };", 'Unknown constant "SIZE"'],
    ["struct A { u8 x[-1]; };", "cannot have -1 elements"],
    ["struct A { u8 x[1 / 0]; };", "has no value"],
    ["struct A { u8 x : 9; };", "cannot have 9 bits"],
    ["struct A { float x : 1; };", "must be an integer"],
    ["short long x;", '"short long" is not a type'],
    ["typedef int __attribute__((mode(QI))) tiny;", 'cannot lay out the attribute "mode"'],
    ["#if 1\nint x;", "Line 1: This #if has no #endif"],
    [`int ${"(".repeat(100)}x${")".repeat(100)};`, "nested more than 64"],
    [`${"struct { ".repeat(100)}`, "nested more than 64"],
    [
      `#define A0 ${"x".repeat(4000)} x\n${Array.from({ length: 40 }, (_, at) => `#define A${at + 1} A${at} A${at}\n`).join("")}A40`,
      "too much text",
    ],
    [" ".repeat(2 ** 20 + 1), "characters at most"],
  ].map((row) => row.reverse()),
)("refused: %s", (message, source) => {
  expect(() => read(source)).toThrow(message);
});
