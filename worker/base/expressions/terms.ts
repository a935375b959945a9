/** Takes an expression apart. */
import { VALUE_TYPES } from "../memory/reader.ts";
import { type Node, parseExpression } from "./parse.ts";

const COMPARISON = /^([=!]==?|[<>]=?|&&|\|\|)$/;

export function partsOf(node: Node): Node[] {
  if (node.type === "UnaryExpression") return [node.argument] as Node[];
  if (node.type === "BinaryExpression") return [node.left, node.right] as Node[];
  if (node.type === "ConditionalExpression") return [node.test, node.consequent, node.alternate] as Node[];
  if (node.type === "CallExpression") return node.arguments as Node[];
  if (node.type !== "MemberExpression" || isName(node)) return [];
  return [...(readTypeOf(node) ? [] : [node.object]), ...(node.computed ? [node.property] : [])] as Node[];
}

/** Prints an expression, with `prefix` before each name that is in `marked` and stands for a value. */
export function print(node: Node, marked: string[] = [], prefix = "&"): string {
  if (isAddressOf(node) && marked.length > 0) return print(node);
  if (isName(node) && marked.length > 0) return (marked.includes(print(node)) ? prefix : "") + print(node);
  const parts = partsOf(node);
  const part = (at: number) => {
    const inner = parts[at] as Node;
    return /^(Binary|Cond)/.test(inner.type)
      ? `(${print(inner, marked, prefix)})`
      : print(inner, marked, prefix);
  };
  switch (node.type) {
    case "Identifier":
      return node.name;
    case "Literal":
      return node.raw;
    case "UnaryExpression":
      return node.operator === "sizeof" ? `sizeof(${print(node.argument as Node)})` : node.operator + part(0);
    case "BinaryExpression":
      return `${part(0)} ${node.operator} ${part(1)}`;
    case "ConditionalExpression":
      return `${part(0)} ? ${part(1)} : ${part(2)}`;
    case "CallExpression":
      return `${print(node.callee as Node)}(${parts.map((each) => print(each, marked, prefix)).join(", ")})`;
    case "MemberExpression": {
      const [inner, property] = [print(node.object as Node), print(node.property as Node)];
      const object = /^(Unary|Binary|Cond)/.test(node.object.type) ? `(${inner})` : inner;
      return node.computed ? `${object}[${property}]` : `${object}${node.isArrow ? "->" : "."}${property}`;
    }
    default:
      return "…";
  }
}

/** Whether it is a name, or names joined by dots. Those may be one symbol, or a variable and its members. */
export function isName(node: Node): boolean {
  if (node.type !== "MemberExpression") return node.type === "Identifier";
  return !node.computed && !node.isArrow && isName(node.object as Node);
}

export function isAddressOf(node: Node): boolean {
  return node.type === "UnaryExpression" && node.operator === "&";
}

/** Whether it is a name, a member, an element, or what a pointer points to. */
export function isAccess(node: Node): boolean {
  return /^(Identifier|Member)/.test(node.type) || (node.type === "UnaryExpression" && node.operator === "*");
}

/** For a read of memory such as `u16[0x10]`, gives its key of `VALUE_TYPES`. */
export function readTypeOf(node: Node): string | undefined {
  if (node.type !== "MemberExpression" || !node.computed || node.object.type !== "Identifier")
    return undefined;
  const type = String(node.object.name).toLowerCase();
  return Object.hasOwn(VALUE_TYPES, type) ? type : undefined;
}

/** Lists the terms that are added and subtracted at the top level of an expression. */
export function addendsOf(node: Node, sign = 1): { node: Node; sign: number }[] {
  if (node.type !== "BinaryExpression" || !["+", "-"].includes(node.operator)) return [{ node, sign }];
  const rightSign = node.operator === "-" ? -sign : sign;
  return [...addendsOf(node.left as Node, sign), ...addendsOf(node.right as Node, rightSign)];
}

/** Lists the variables and memory that an expression reads, each as an expression of its own. */
export function termsOf(text: string): string[] {
  const reads = (node: Node): string[] => {
    if (isAccess(node)) return [print(node)];
    const readsNothing = node.type === "UnaryExpression" && ["&", "sizeof"].includes(node.operator);
    return readsNothing ? [] : partsOf(node).flatMap(reads);
  };
  return [...new Set(reads(parseExpression(text)))];
}

/** Lists the names in an expression, with those between brackets and the types in casts. */
export function namesIn(text: string): string[] {
  const names = (node: Node): string[] => {
    if (isName(node)) return [print(node)];
    const cast =
      node.type === "UnaryExpression" && node.operator.startsWith("(") ? [node.operator.slice(1, -1)] : [];
    return [...cast, ...partsOf(node).flatMap(names)];
  };
  return names(parseExpression(text));
}

/** Whether an expression compares with the frame before. */
export function looksBack(text: string): boolean {
  return /\b(changed|prev)\s*\(/.test(text);
}

/** Whether an expression is true or false, and not a value such as a score. */
export function isCondition(text: string): boolean {
  const node = parseExpression(text);
  if (node.type === "CallExpression") return print(node.callee as Node) === "changed";
  if (node.type === "BinaryExpression") return COMPARISON.test(node.operator);
  return node.type === "UnaryExpression" && node.operator === "!";
}
