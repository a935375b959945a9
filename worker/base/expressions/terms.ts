/** Takes an expression apart. */
import { type Node, parseExpression } from "./parse.ts";

const COMPARISON = /^([=!]==?|[<>]=?|&&|\|\|)$/;

export function partsOf(node: Node): Node[] {
  if (node.type === "UnaryExpression") return [node.argument] as Node[];
  if (node.type === "BinaryExpression") return [node.left, node.right] as Node[];
  if (node.type === "ConditionalExpression") return [node.test, node.consequent, node.alternate] as Node[];
  if (node.type === "CallExpression") return node.arguments as Node[];
  return node.type === "MemberExpression" && node.computed ? [node.property as Node] : [];
}

/** Prints an expression, with an `&` before each name that is in `addressed`. */
export function print(node: Node, addressed: string[] = []): string {
  if (isAddressOf(node)) return `&${print(node.argument as Node)}`;
  if (isName(node) && addressed.length > 0) return (addressed.includes(print(node)) ? "&" : "") + print(node);
  const parts = partsOf(node);
  const [a, b, c] = parts.map((part) =>
    /^(Binary|Cond)/.test(part.type) ? `(${print(part, addressed)})` : print(part, addressed),
  );
  switch (node.type) {
    case "Identifier":
      return node.name;
    case "Literal":
      return node.raw;
    case "UnaryExpression":
      return `${node.operator}${a}`;
    case "BinaryExpression":
      return `${a} ${node.operator} ${b}`;
    case "CallExpression":
      return `${print(node.callee as Node)}(${parts.map((part) => print(part, addressed)).join(", ")})`;
    case "MemberExpression": {
      const [object, property] = [print(node.object as Node), print(node.property as Node)];
      return node.computed ? `${object}[${property}]` : `${object}.${property}`;
    }
    default:
      return `${a} ? ${b} : ${c}`;
  }
}

export function isName(node: Node): boolean {
  return node.type === "Identifier" || (node.type === "MemberExpression" && !node.computed);
}

export function isAddressOf(node: Node): boolean {
  return node.type === "UnaryExpression" && node.operator === "&";
}

/** Lists the variables and memory that an expression reads, each as an expression of its own. */
export function termsOf(text: string): string[] {
  const reads = (node: Node): string[] => {
    if (isName(node) || node.type === "MemberExpression") return [print(node)];
    return isAddressOf(node) ? [] : partsOf(node).flatMap(reads);
  };
  return [...new Set(reads(parseExpression(text)))];
}

/** Lists the names in an expression, those between brackets included. */
export function namesIn(text: string): string[] {
  const names = (node: Node): string[] => (isName(node) ? [print(node)] : partsOf(node).flatMap(names));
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
