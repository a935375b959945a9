import { CallError, quote, unknownName } from "../errors.ts";
import { type MemoryReader, readValue, VALUE_TYPES } from "../memory/reader.ts";
import type { TypedVariable } from "./c-types.ts";
import { type Node, parseExpression } from "./parse.ts";

export type Evaluator = () => number;

export interface Scope {
  /** This is called at each evaluation, because banks move. */
  memory(): MemoryReader;
  names(): string[];
  /** The value of a register or of data, the address of code, or a constant's number. */
  lookup(name: string): Evaluator | undefined;
  /** A variable whose C type is known. It hides what `lookup` gives for the same name. */
  variable?(name: string): TypedVariable | undefined;
  /** What a name means after `&`, or as a part of the `address` that stands between brackets. */
  addressOf?(name: string, address?: Node): number | undefined;
  /** Sees each expression that compiled, so that it can warn of one that is likely to mislead. */
  review?(text: string): void;
}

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

class Compiler {
  /** These run before each evaluation, so that `changed` sees every frame even behind `&&` or `||`. */
  readonly samplers: (() => void)[] = [];

  constructor(
    private readonly text: string,
    private readonly scope: Scope,
  ) {}

  /** If `node` is between square brackets, `address` is the whole expression between them. */
  compile(node: Node, address?: Node): Evaluator {
    const child = (inner: unknown) => this.compile(inner as Node, address);
    switch (node.type) {
      case "Literal": {
        if (typeof node.value !== "number" && typeof node.value !== "boolean") break;
        const value = Number(node.value);
        return () => value;
      }
      case "Identifier":
        return this.#name(node.name, address);
      case "UnaryExpression": {
        if (node.operator === "&") return this.#addressOf(this.#dottedName(node.argument as Node));
        const [apply, operand] = [own(UNARY, "operator", node.operator), child(node.argument)];
        return () => apply(operand());
      }
      case "BinaryExpression": {
        const [left, right] = [child(node.left), child(node.right)];
        if (node.operator === "&&") return () => Number(Boolean(left() && right()));
        if (node.operator === "||") return () => Number(Boolean(left() || right()));
        const apply = own(BINARY, "operator", node.operator);
        return () => Number(apply(left(), right()));
      }
      case "ConditionalExpression": {
        const [test, yes, no] = [
          this.compile(node.test as Node),
          child(node.consequent),
          child(node.alternate),
        ];
        return () => (test() ? yes() : no());
      }
      case "MemberExpression": {
        if (!node.computed) return this.#name(this.#dottedName(node), address);
        const type = this.#dottedName(node.object as Node);
        if (!Object.hasOwn(VALUE_TYPES, type.toLowerCase()) && this.scope.addressOf?.(type) !== undefined)
          throw this.#indexed(type);
        const { size, format } = own(VALUE_TYPES, "type", type.toLowerCase());
        const at = this.compile(node.property as Node, node.property as Node);
        return () => readValue(this.scope.memory(), at(), size, format);
      }
      case "CallExpression":
        return this.#call(this.#dottedName(node.callee as Node), node.arguments as Node[]);
    }
    throw this.#unreadable();
  }

  #addressOf(name: string): Evaluator {
    const address = this.scope.addressOf?.(name);
    if (address !== undefined) return () => address;
    if (this.scope.lookup(name))
      throw new CallError(`${quote(name)} is not in memory, so it has no address.`);
    throw unknownName("name", name, this.scope.names());
  }

  #name(name: string, brackets: Node | undefined): Evaluator {
    const address = brackets && this.scope.addressOf?.(name, brackets);
    const found = address === undefined ? this.scope.lookup(name) : () => address;
    if (found) return found;
    throw unknownName("name", name, this.scope.names());
  }

  #dottedName(node: Node): string {
    if (node.type === "Identifier") return node.name;
    if (node.type !== "MemberExpression") throw this.#unreadable();
    if (node.computed) throw this.#indexed(this.#dottedName(node.object as Node));
    return `${this.#dottedName(node.object as Node)}.${this.#dottedName(node.property as Node)}`;
  }

  #call(name: string, nodes: Node[]): Evaluator {
    if (name !== "bcd" && Object.hasOwn(VALUE_TYPES, name)) {
      throw new CallError(`Memory is read with square brackets: ${name}[address].`);
    }
    const apply =
      name === "changed" || name === "prev"
        ? undefined
        : own(FUNCTIONS, "function", name, ["changed", "prev"]);
    const arity = apply?.length ?? 1;
    const operands = nodes.map((node) => this.compile(node));
    const [first] = operands;
    if (!first || operands.length !== arity)
      throw new CallError(`${name}() takes ${arity === 1 ? "one value" : "two values"}.`);
    if (apply) return () => apply(...operands.map((operand) => operand()));

    let [before, now]: (number | undefined)[] = [];
    this.samplers.push(() => {
      const value = first();
      [before, now] = [now ?? value, value];
    });
    return name === "prev" ? () => before as number : () => Number(!Object.is(before, now));
  }

  #indexed(name: string): CallError {
    return new CallError(
      `${quote(this.text)} takes an element or a field, which an expression cannot do. Read it by its type and its offset in bytes, as in u8[${name} + 3].`,
    );
  }

  #unreadable(): CallError {
    return new CallError(
      `${quote(this.text)} is not one expression of whole numbers. Join conditions with && or ||, as in "u8[0x10] == 3 && frame > 60".`,
    );
  }
}

/** `changed` and `prev` compare with the evaluation before, so each use needs its own compilation. */
export function compileExpression(text: string, scope: Scope): Evaluator {
  const compiler = new Compiler(text, scope);
  const evaluate = compiler.compile(parseExpression(text));
  scope.review?.(text);
  const { samplers } = compiler;
  return () => {
    for (const sample of samplers) sample();
    return evaluate();
  };
}
