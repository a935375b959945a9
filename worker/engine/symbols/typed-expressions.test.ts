import { expect, test } from "vitest";
import { CallError } from "../../base/errors.ts";
import { compileExpression, compileValue } from "../../base/expressions/compile.ts";
import { leavesOf } from "../../base/expressions/leaves.ts";
import { summarizeValue, valueAsJson } from "../../base/expressions/show-value.ts";
import { namesIn, termsOf } from "../../base/expressions/terms.ts";
import { plainType } from "../../base/expressions/type-names.ts";
import { childrenOf, scalarBytes } from "../../base/expressions/typed-value.ts";
import { DIALECTS } from "../../formats/c-declarations/dialects.ts";
import { parseDeclarations } from "../../formats/c-declarations/parse-declarations.ts";
import { TypeTable } from "../../formats/c-declarations/type-table.ts";
import { platformById } from "../../platforms/index.ts";
import { SymbolTable } from "./symbol-table.ts";

const SOURCE = `
enum mood { CALM, ANGRY = 5 };
struct point { s16 x, y; };
struct node { u8 value; struct node *next; };
typedef struct {
  struct point at;
  enum mood mood;
  signed int tilt : 3;
  unsigned keys : 5;
  char name[4];
  float speed;
} Actor;`;
const VARIABLES = {
  hero: [0x10, "Actor", [0x2c, 1, 0xec, 0xff, 5, 0b10011_110, 65, 108, 0, 0, 0xcd, 0xcc, 0xcc, 0x3d]],
  coins: [0x20, "struct point[3]", [10, 0, 1, 0, 20, 0, 2, 0, 30, 0, 3, 0]],
  nodes: [0x30, "struct node[3]", [7, 0x33, 0, 8, 0, 0, 9, 0, 0x90]],
  p: [0x40, "struct node *", [0x30, 0]],
  i: [0x42, "uint8_t", [2]],
  huge: [0x48, "uint64_t", [1, 0, 0, 0, 0, 0, 0, 0x80]],
  zero: [0, "struct point", [4, 0, 6, 0]],
  "a::b": [0x20, "struct point", []],
};

function machine() {
  const bytes = new Uint8Array(0x100);
  const given = Object.entries(VARIABLES).map(([name, [address, declaredAs, content]]) => {
    bytes.set(content, address);
    return { name, address, declaredAs };
  });
  const plain = [
    { name: "hero.old", address: 0x42, type: "u8" },
    { name: "raw", address: 0x40, type: "u16" },
  ];
  const readByte = (address) => {
    if (address in bytes) return bytes[address];
    throw new CallError("Nothing is there.");
  };
  const { declarations } = parseDeclarations(SOURCE, new TypeTable(DIALECTS.sdcc));
  const symbols = new SymbolTable([...given, ...plain], [], { dialect: DIALECTS.sdcc, declarations });
  const local = (type, storage) => ({ type: symbols.types.named(type), locate: () => storage });
  const locals = {
    this: local("struct point", { kind: "memory", address: 0x24 }),
    held: local("struct point", {
      kind: "bytes",
      bytes: Uint8Array.of(1, 0, 2, 0),
      where: "BC and DE",
      doubt: "it may be stale",
    }),
    gone: local("struct point", { kind: "missing", why: "it was optimised out" }),
  };
  const bus = { endian: "little", readByte };
  const emulator = { bus, platform: platformById("gb"), rom: new Uint8Array(0x8000) };
  const scope = symbols.scopeOn({
    emulator,
    frame: 0,
    locals: (name) => (Object.hasOwn(locals, name) ? locals[name] : undefined),
  });
  const value = (text) => compileValue(text, scope)();
  return { bytes, bus, scope, symbols, value, number: (text) => compileExpression(text, scope)() };
}

test.each([
  ["hero.at.x + hero.at.y", 280],
  ["hero.mood == ANGRY", 1],
  ["hero.tilt * 100 + hero.keys", -181],
  ["hero.speed > 0.09 && hero.speed / 2 < 0.06 && hero.speed / 2 > 0", 1],
  ["coins[i].x + coins[i - 1].y", 32],
  ["p->next->value", 8],
  ["(*p).value + p[1].value + p.value + nodes->value", 29],
  ["p->next->next == NULL", 1],
  ["(p + 1)->value + (1 + p)->value + (coins + i)->y", 19],
  ["&coins[2] - coins", 2],
  ["&coins[1] + 1", 0x28],
  ["&coins + 1", 0x21],
  ["p->next - &nodes", 3],
  ["p == nodes", 1],
  ["(&zero)->y + ((struct point *)0)->x + ((point *)&zero)->x", 14],
  ["((struct point *)0x24)->x", 20],
  ["((struct node *)raw)->value", 7],
  ["*(uint8_t *)&hero + (*(s16 (*)[2])&hero)[1]", 24],
  ["(u8)hero.at.x + (s8)200 + (unsigned char)-1", 243],
  ["(mood)5 + (i) - 1 + (i) * 2", 10],
  ["sizeof(Actor) + sizeof coins + sizeof(struct node *) + sizeof(coins[0].x) + sizeof *p", 33],
  ["(i > 1 ? p : p->next)->value", 7],
  [
    "(u8[0x42]) + u8[hero + 1] + u8[coins[1].y] + u8[&coins[1] + 2] + u8[*p] + u8[coins + (int)hero.mood - 1]",
    34,
  ],
  ["hero.old", 2],
  ["a::b.x", 10],
  ["this.x + held.y + u8[this + 2]", 24],
  ["0 && gone.x", 0],
])("%s is %d", (text, value) => {
  expect(machine().number(text)).toBe(value);
});

test.each([
  ["hero.at.z", 'In "hero.at.z": Unknown member "z"'],
  ["hero.sped", 'Did you mean "speed"?'],
  ["heor.at", 'Unknown name "heor.at"'],
  ["coin[1]", 'Did you mean "coins"?'],
  ["ANGRI", 'Did you mean "ANGRY"?'],
  ["hero", "is not one number, but has the type Actor. Read a part, as in hero.at"],
  ["coins[3].x", '"coins[3]" is outside "coins", whose indexes go from 0 to 2'],
  ["coins[ANGRY - 6].x", "is outside"],
  ["coins[1 / 0 + i].x", "its index is not a number"],
  ["p->next->next->value", '"p->next->next" is a null pointer'],
  ["(p->next->next + 1)->value", '"p->next->next" is a null pointer'],
  ["nodes[2].next->value", '"nodes[2].next->value" cannot be read. Nothing is there.'],
  ["gone.x", '"gone.x" has no value, because it was optimised out'],
  ["&held", "is in BC and DE, so it has no address"],
  ["&hero.keys", "is a bit field"],
  ["i.x", "is not a struct or a union. It has the type uint8_t"],
  ["*i", "is not a pointer"],
  ["raw[1]", '"raw" has no C type'],
  ["raw->x", '"raw" has no C type'],
  ["(Actor)i", "casts to what is not one number"],
  ["((Actr *)0)->at", 'Did you mean "Actor"?'],
  ["p - coins", "different sizes"],
  ["u8[coins + hero.mood]", 'Between brackets "hero.mood" means its address'],
  ["u8[hero.mood + coins]", "Between brackets"],
  ["u8[coins + this]", "Between brackets"],
  ["huge > 0", "9223372036854775809, which is too large"],
])("%s is refused", (text, message) => {
  expect(() => machine().number(text)).toThrow(message);
});

test("a result says when it may be wrong", () => {
  const { number, symbols } = machine();
  expect([number("held.x + 1"), number("coins[i + 2].x")]).toEqual([2, 0x3307]);
  expect([...symbols.notes]).toEqual([
    '"held.x" may be wrong: it may be stale',
    '"coins[i + 2]" was outside "coins", whose indexes go from 0 to 2, so other memory was used.',
  ]);
});

test("changed and prev take a whole struct, and wait for a null pointer", () => {
  const { scope, bytes } = machine();
  const texts = ["changed(hero)", "prev(hero).at.x", "p && changed(p->value)"];
  const evaluators = texts.map((text) => compileExpression(text, scope));
  const after = (changes) => Object.assign(bytes, changes) && evaluators.map((evaluate) => evaluate());
  expect([after({}), after({ 16: 0, 64: 0 }), after({ 64: 0x33 }), after({ 51: 1 })]).toEqual([
    [0, 300, 0],
    [1, 300, 0],
    [0, 256, 0],
    [0, 256, 1],
  ]);
});

test("a value is shown as JSON, on one line, and as a tree", () => {
  const { value, bus, bytes, number } = machine();
  const json = (text, most) => valueAsJson(value(text), bus, most);
  const hero = { at: { x: 300, y: -20 }, mood: "ANGRY", tilt: -2, keys: 19, name: "Al", speed: 0.1 };
  expect([json("hero"), json("*p"), json("huge")]).toEqual([
    { value: hero },
    { value: { value: 7, next: "0x0033" } },
    { value: "9223372036854775809" },
  ]);
  expect(json("coins", 20)).toEqual({
    value: [{ x: 10, y: 1 }, { x: 20, "…": "…" }, "…"],
    cut: "coins[1].y",
  });
  expect(
    ["coins[0]", "(char *)hero.name", "gone", "*nodes[2].next"].map((text) =>
      summarizeValue(value(text), bus),
    ),
  ).toEqual([
    "{x: 10, y: 1}",
    '0x0016 "Al"',
    "<no value, because it was optimised out>",
    '<"(*nodes[2].next).value" cannot be read. Nothing is there.>',
  ]);
  bytes[0x19] = 1;
  expect([json("hero.name").value, summarizeValue(value("hero.name"), bus)]).toEqual([
    [65, 108, 0, 1],
    '"Al"…',
  ]);

  const children = ["p", "*p", "&coins[1].y", "p->next->next"].flatMap((text) =>
    childrenOf(value(text), bus),
  );
  expect(children.map(({ name, expression }) => `${name} ${expression} ${number(expression)}`)).toEqual([
    "value p->value 7",
    "next p->next 51",
    "value (*p).value 7",
    "next (*p).next 51",
    "* *(&coins[1].y) 2",
  ]);
  expect(childrenOf(value("coins"), bus, 1, 1).map(({ expression }) => expression)).toEqual(["coins[1]"]);
});

test("the bytes for a new value keep the bits around a bit field", () => {
  const { value, bus } = machine();
  const bytes = (text, number) => [...scalarBytes(value(text), plainType(value(text).type), number, bus)];
  expect([bytes("hero.tilt", -4), bytes("hero.at.x", -2), bytes("hero.speed", 1)]).toEqual([
    [0b10011_100],
    [0xfe, 0xff],
    [0, 0, 0x80, 0x3f],
  ]);
  for (const [text, number] of [
    ["hero.tilt", 4],
    ["hero.keys", -1],
    ["i", 0.5],
    ["hero.speed", 1e39],
  ])
    expect(() => bytes(text, number)).toThrow("does not fit");
});

test("an address names a part, and its offset is in bytes", () => {
  const { scope } = machine();
  const texts = [
    "coins[1].y",
    "coins+1",
    "coins[i]+1",
    "&p->next",
    "*p->next",
    "(struct point *)0x50",
    "this.y",
    "p",
  ];
  expect(texts.map((text) => scope.locate(text)).map(({ address, size }) => [address, size])).toEqual([
    [0x26, 2],
    [0x21, undefined],
    [0x29, undefined],
    [0x31, 2],
    [0x33, 3],
    [0x50, 4],
    [0x26, 2],
    [0x40, 2],
  ]);
  for (const [text, message] of [
    ["hero.keys", "is a bit field"],
    ["held", "so it has no address"],
    ["gone.x", "optimised out"],
    ["u16[0x40]", "is not an address"],
    ["&coins[0]+i+1", "one +offset"],
    ["heor", 'Did you mean "hero"?'],
  ])
    expect(() => scope.resolve(text)).toThrow(message);
});

test("an expression is taken apart at its members and casts", () => {
  const text = "((struct point *)raw)->x + coins[i].y > *p + sizeof(Actor) + hero.at.x";
  expect(termsOf(text)).toEqual(["((struct point *)raw)->x", "coins[i].y", "*p", "hero.at.x"]);
  expect(namesIn(text)).toEqual(["struct point *", "raw", "coins", "i", "p", "Actor", "hero.at.x"]);
  const { scope } = machine();
  expect(leavesOf(["*p", "i + 1"], scope)).toEqual(["(*p).value", "(*p).next", "i + 1"]);
  expect(() => leavesOf(["coins"], scope, 5)).toThrow("more than 5 numbers");
});
