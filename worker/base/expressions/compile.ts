import { CallError, quote, unknownName } from "../errors.ts";
import { readValue, VALUE_TYPES, type ValueType } from "../memory/reader.ts";
import { COperators, kindOf, sizeIn, traitsOf, variablePlace } from "./c-operators.ts";
import type { TypedVariable, TypeRef } from "./c-types.ts";
import { lookBack } from "./look-back.ts";
import {
  type Computed,
  constant,
  type Machine,
  type Operand,
  readerOf,
  resultOf,
  valueOfPlace,
} from "./operand.ts";
import { type Node, parseExpression } from "./parse.ts";
import { addendsOf, isAccess, isName, print, readTypeOf } from "./terms.ts";
import type { TypedValue } from "./typed-value.ts";

export type Evaluator = () => number;

export interface Scope extends Machine {
  names(): string[];
  /** The value of a register or of data, the address of code, or a constant's number. */
  lookup(name: string): Evaluator | undefined;
  /** A variable whose C type is known. It hides what `lookup` gives for the same name. */
  variable?(name: string): TypedVariable | undefined;
  /** A named number, such as one of an enum. What `lookup` gives hides it. */
  constant?(name: string): number | undefined;
  /** Reads the type in a cast or a `sizeof`, and throws if it cannot. */
  typeNamed?(text: string): TypeRef;
  pointerSize?: number;
  /** What a name means after `&`, or as a part of the `address` that stands between brackets. */
  addressOf?(name: string, address?: Node): number | undefined;
  /** Sees each expression that compiled, so that it can warn of one that is likely to mislead. */
  review?(text: string): void;
}

const FRACTION: TypeRef = { table: [{ kind: "float", name: "double", size: 8 }], id: 0 };
const ARITHMETIC = ["+", "-", "*", "/"];

const shiftable = (bits: number) => bits >= 0 && bits < 32;

/** Bitwise results are unsigned 32-bit numbers, so that `u32[a] & 0x80000000` equals its mask. */
const BINARY: Record<string, (a: number, b: number) => number | boolean> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => (b === 0 ? Number.NaN : Math.trunc(a / b)),
  "%": (a, b) => a % b,
  "&": (a, b) => (a & b) >>> 0,
  "|": (a, b) => (a | b) >>> 0,
  "^": (a, b) => (a ^ b) >>> 0,
  "<<": (a, b) => (shiftable(b) ? (a << b) >>> 0 : 0),
  ">>": (a, b) => Math.floor(a / 2 ** b),
  "==": (a, b) => a === b,
  "===": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "!==": (a, b) => a !== b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

const UNARY: Record<string, (a: number) => number> = {
  "-": (a) => -a,
  "+": (a) => a,
  "!": (a) => Number(!a),
  "~": (a) => ~a >>> 0,
};

const FUNCTIONS: Record<string, (...values: number[]) => number> = {
  abs: (a) => Math.abs(a),
  min: (a, b) => Math.min(a, b),
  max: (a, b) => Math.max(a, b),
  bcd: (a) => (/^\d+$/.test(a.toString(16)) ? Number(a.toString(16)) : Number.NaN),
};

function own<Value>(table: Record<string, Value>, kind: string, name: string, others: string[] = []): Value {
  if (Object.hasOwn(table, name)) return table[name] as Value;
  throw unknownName(kind, name, [...Object.keys(table), ...others]);
}

/** A number that depends on `operands` alone. With `keepsFraction`, it is a fraction if any of them is. */
function computed(node: Node, operands: Operand[], read: Evaluator, keepsFraction = false): Computed {
  const type = keepsFraction && operands.some((each) => kindOf(each) === "float") ? FRACTION : undefined;
  return {
    kind: "computed",
    text: print(node),
    read,
    type,
    isConstant: operands.every((each) => traitsOf(each).isConstant),
  };
}

class Compiler {
  /** These run before each evaluation, so that `changed` sees every frame even behind `&&` or `||`. */
  readonly samplers: (() => void)[] = [];
  readonly c: COperators;

  constructor(
    private readonly text: string,
    private readonly scope: Scope,
  ) {
    this.c = new COperators(scope, scope.pointerSize ?? 4);
  }

  /** If `node` is between the square brackets of a read of memory, `brackets` is all that is between them. */
  compile(node: Node, brackets?: Node): Operand {
    const operand = this.#operand(node, brackets);
    if (!brackets) return operand;
    // There, a variable stands for its address, and every sum is in bytes.
    if (operand.kind === "computed" || !isAccess(node)) return computed(node, [operand], this.#read(operand));
    this.#checkIsBase(node, brackets);
    return computed(node, [operand], this.c.addressOf(operand.text, operand).read);
  }

  #read(operand: Operand): Evaluator {
    return readerOf(operand, this.scope);
  }

  #operand(node: Node, brackets: Node | undefined): Operand {
    switch (node.type) {
      case "Literal": {
        if (typeof node.value !== "number" && typeof node.value !== "boolean") break;
        return {
          ...constant(node.raw, Number(node.value)),
          type: node.raw.includes(".") ? FRACTION : undefined,
        };
      }
      case "Identifier":
        return this.#name(node.name, brackets) ?? this.#unknown(node.name);
      case "UnaryExpression":
        return this.#unary(node, node.operator, node.argument as Node, brackets);
      case "BinaryExpression": {
        const [left, right] = [
          this.compile(node.left as Node, brackets),
          this.compile(node.right as Node, brackets),
        ];
        return this.#binary(node, node.operator, left, right);
      }
      case "ConditionalExpression": {
        const condition = this.compile(node.test as Node);
        const [one, other] = [
          this.compile(node.consequent as Node, brackets),
          this.compile(node.alternate as Node, brackets),
        ];
        const [test, yes, no] = [this.#read(condition), this.#read(one), this.#read(other)];
        const result = computed(node, [condition, one, other], () => (test() ? yes() : no()), true);
        return {
          ...result,
          type: [one, other].find((each) => kindOf(each) === "pointer")?.type ?? result.type,
        };
      }
      case "MemberExpression": {
        if (node.computed) return this.#indexed(node, node.object as Node, node.property as Node);
        // A symbol whose own name has dots comes before a member.
        const symbol = isName(node) ? this.#name(print(node), brackets) : undefined;
        if (symbol) return symbol;
        if (isName(node) && !this.#startsWithName(node)) this.#unknown(print(node));
        if (this.#isUntypedSymbol(node.object as Node)) throw untyped(print(node.object as Node));
        const whole = this.compile(node.object as Node);
        return this.c.member(
          print(node),
          node.isArrow ? this.c.decayed(whole) : whole,
          print(node.property as Node),
        );
      }
      case "CallExpression":
        if (isName(node.callee as Node))
          return this.#call(node, print(node.callee as Node), node.arguments as Node[]);
    }
    throw new CallError(
      `${quote(this.text)} is not one expression of numbers. Join conditions with && or ||, as in "u8[0x10] == 3 && frame > 60".`,
    );
  }

  #isKnown(name: string): boolean {
    const { scope } = this;
    return (
      (scope.variable?.(name) ?? scope.addressOf?.(name) ?? scope.lookup(name) ?? scope.constant?.(name)) !==
      undefined
    );
  }

  #startsWithName(node: Node): boolean {
    return (
      this.#isKnown(print(node)) ||
      (node.type === "MemberExpression" && this.#startsWithName(node.object as Node))
    );
  }

  #unknown(name: string): never {
    const { message } = unknownName("name", name, this.scope.names());
    const advice =
      ' If it is a constant that the build does not tell for sure, add it with symbols op "declare".';
    throw new CallError(this.scope.constant ? message + advice : message);
  }

  #name(name: string, brackets: Node | undefined): Operand | undefined {
    const { scope } = this;
    const variable = scope.variable?.(name);
    const address =
      brackets && (!variable || variable.isStatic) ? scope.addressOf?.(name, brackets) : undefined;
    if (address !== undefined) return constant(name, address);
    if (variable) return variablePlace(name, variable);
    const read = scope.lookup(name);
    if (read) return { kind: "computed", text: name, read };
    const value = scope.constant?.(name);
    return value === undefined ? undefined : constant(name, value);
  }

  /** In `u8[table + hero.x]` both would be addresses, and a sum or a multiple of addresses is never meant. */
  #checkIsBase(node: Node, brackets: Node): void {
    const { scope } = this;
    const [first, ...others] = addendsOf(brackets);
    const isAddress = (name: string) =>
      scope.constant?.(name) === undefined && scope.addressOf?.(name, brackets) !== undefined;
    if (
      first?.node === node &&
      !others.some((each) => each.sign > 0 && isName(each.node) && isAddress(print(each.node)))
    )
      return;
    const text = print(node);
    throw new CallError(
      `Between brackets ${quote(text)} means its address. For its value, write (long)${text} there; if the address is meant, &${text}.`,
    );
  }

  #indexed(node: Node, object: Node, index: Node): Operand {
    const type = readTypeOf(node);
    if (type) {
      const { size, format } = VALUE_TYPES[type] as ValueType;
      const at = this.#read(this.compile(index, index));
      return {
        kind: "computed",
        text: print(node),
        read: () => readValue(this.scope.memory(), at(), size, format),
      };
    }
    if (object.type === "Identifier" && !this.#isKnown(object.name))
      throw unknownName("type or array", object.name, [...Object.keys(VALUE_TYPES), ...this.scope.names()]);
    if (this.#isUntypedSymbol(object)) throw untyped(print(object));
    return this.c.element(print(node), this.compile(object), this.compile(index));
  }

  #unary(node: Node, operator: string, argument: Node, brackets: Node | undefined): Operand {
    const text = print(node);
    if (operator === "&") return this.#addressOf(text, argument);
    if (operator === "*") return this.c.target(text, this.compile(argument));
    if (operator === "sizeof") return constant(text, this.#sizeOf(argument));
    if (operator.startsWith("("))
      return this.c.cast(text, this.#type(operator.slice(1, -1)), this.compile(argument));
    const operand = this.compile(argument, brackets);
    const [apply, read] = [own(UNARY, "operator", operator), this.#read(operand)];
    return computed(node, [operand], () => apply(read()), ARITHMETIC.includes(operator));
  }

  #binary(node: Node, operator: string, ...given: [Operand, Operand]): Operand {
    const isSum = operator === "+" || operator === "-";
    const decays = isSum || given.some((each) => kindOf(each) === "pointer");
    const [left, right] = decays ? [this.c.decayed(given[0]), this.c.decayed(given[1])] : given;
    const sum = isSum && this.c.pointerSum(print(node), operator === "+" ? 1 : -1, left, right);
    if (sum) return sum;
    const [a, b] = this.c.readersOf(left, right);
    if (operator === "&&") return computed(node, given, () => Number(Boolean(a() && b())));
    if (operator === "||") return computed(node, given, () => Number(Boolean(a() || b())));
    const apply = own(BINARY, "operator", operator);
    const result = computed(node, given, () => Number(apply(a(), b())), ARITHMETIC.includes(operator));
    return operator === "/" && result.type ? { ...result, read: () => a() / b() } : result;
  }

  #type(name: string): TypeRef {
    if (this.scope.typeNamed) return this.scope.typeNamed(name);
    throw new CallError(`${quote(this.text)} names the type ${quote(name)}, and there are no C types here.`);
  }

  #sizeOf(node: Node): number {
    const text = print(node);
    if (node.type === "Identifier" && !this.#isKnown(text)) return sizeIn(text, this.#type(text));
    if (this.#isUntypedSymbol(node)) return sizeIn(text, undefined);
    const operand = this.compile(node);
    if (operand.kind === "place" && operand.bits)
      throw new CallError(`${quote(text)} is a bit field, so it has no size in bytes.`);
    return sizeIn(text, operand.type);
  }

  #isUntypedSymbol(node: Node): boolean {
    return (
      isName(node) && !this.scope.variable?.(print(node)) && this.scope.addressOf?.(print(node)) !== undefined
    );
  }

  #addressOf(text: string, node: Node): Operand {
    if (this.#isUntypedSymbol(node)) return constant(text, this.scope.addressOf?.(print(node)) as number);
    const place = this.compile(node);
    if (place.kind !== "place")
      throw new CallError(`${quote(place.text)} is not a variable in memory, so it has no address.`);
    const address = this.c.addressOf(text, place);
    return isName(node) && this.scope.variable?.(print(node)) ? { ...address, countsBytes: true } : address;
  }

  #call(node: Node, name: string, nodes: Node[]): Operand {
    if (name !== "bcd" && Object.hasOwn(VALUE_TYPES, name)) {
      throw new CallError(`Memory is read with square brackets: ${name}[address].`);
    }
    const looksBack = name === "changed" || name === "prev";
    const apply = looksBack ? (a: number) => a : own(FUNCTIONS, "function", name, ["changed", "prev"]);
    const operands = nodes.map((each) => this.compile(each));
    const [first] = operands;
    if (!first || operands.length !== apply.length)
      throw new CallError(`${name}() takes ${apply.length === 1 ? "one value" : "two values"}.`);
    if (!looksBack) {
      const reads = operands.map((operand) => this.#read(operand));
      return computed(node, operands, () => apply(...reads.map((read) => read())), true);
    }
    const { result, sample } = lookBack(name, print(node), first, this.scope);
    this.samplers.push(sample);
    return result;
  }
}

function untyped(name: string): CallError {
  return new CallError(
    `${quote(name)} has no C type, so its elements and members are not known. Give it one with symbols op "define", or read a part by its offset in bytes, as in u8[${name} + 3].`,
  );
}

function compileWith<Result>(
  text: string,
  scope: Scope,
  finish: (operand: Operand, c: COperators) => () => Result,
): () => Result {
  const compiler = new Compiler(text, scope);
  const evaluate = finish(compiler.compile(parseExpression(text)), compiler.c);
  scope.review?.(text);
  const { samplers } = compiler;
  return () => {
    for (const sample of samplers) sample();
    return evaluate();
  };
}

/** `changed` and `prev` compare with the evaluation before, so each use needs its own compilation. */
export function compileExpression(text: string, scope: Scope): Evaluator {
  return compileWith(text, scope, (operand) => readerOf(operand, scope));
}

/** The result may be a struct or an array. It is a plain number where the expression has no C type. */
export function compileValue(text: string, scope: Scope): () => TypedValue | number {
  return compileWith(text, scope, (operand) => () => resultOf(operand, scope));
}

/** Finds the variable or the part of one that an expression names, or what it points to if it is a calculated pointer. */
export function findPlace(text: string, scope: Scope): TypedValue {
  return compileWith(text, scope, (operand, c) => {
    if (operand.kind === "computed" && kindOf(operand) !== "pointer")
      throw new CallError(
        `${quote(text)} is not an address. Give a number, a name with an optional +offset, or a part of a variable such as coins[1].x.`,
      );
    return () => valueOfPlace(operand.kind === "place" ? operand : c.target(`*${text}`, operand), scope);
  })();
}

/** The C type of an expression, if it has one. */
export function typeOf(text: string, scope: Scope): TypeRef | undefined {
  return new Compiler(text, scope).compile(parseExpression(text)).type;
}
