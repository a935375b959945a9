/** What an expression is made of. */
import { type Node, parseExpression } from "../expressions/parse.ts";
import { formatAddress } from "../memory/reader.ts";

const COMPARISON = /^([=!]==?|[<>]=?|&&|\|\|)$/;

function partsOf(node: Node): Node[] {
  if (node.type === "UnaryExpression") return [node.argument] as Node[];
  if (node.type === "BinaryExpression") return [node.left, node.right] as Node[];
  if (node.type === "ConditionalExpression") return [node.test, node.consequent, node.alternate] as Node[];
  if (node.type === "CallExpression") return node.arguments as Node[];
  return node.type === "MemberExpression" && node.computed ? [node.property as Node] : [];
}

function print(node: Node): string {
  const parts = partsOf(node);
  const [a, b, c] = parts.map((part) =>
    /^(Binary|Cond)/.test(part.type) ? `(${print(part)})` : print(part),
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
      return `${print(node.callee as Node)}(${parts.map(print).join(", ")})`;
    case "MemberExpression": {
      const [object, property] = [print(node.object as Node), print(node.property as Node)];
      return node.computed ? `${object}[${property}]` : `${object}.${property}`;
    }
    default:
      return `${a} ? ${b} : ${c}`;
  }
}

function isRead({ type }: Node): boolean {
  return type === "Identifier" || type === "MemberExpression";
}

/** The variables and memory that it reads, each as an expression. */
export function termsOf(text: string): string[] {
  const reads = (node: Node): string[] => (isRead(node) ? [print(node)] : partsOf(node).flatMap(reads));
  return [...new Set(reads(parseExpression(text)))];
}

/** Those between brackets too. */
export function namesIn(text: string): string[] {
  const names = (node: Node): string[] =>
    isRead(node) && !node.computed ? [print(node)] : partsOf(node).flatMap(names);
  return names(parseExpression(text));
}

/** Whether it compares with the frame before. */
export function looksBack(text: string): boolean {
  return /\b(changed|prev)\s*\(/.test(text);
}

/** As against a value, such as a score. */
export function isCondition(text: string): boolean {
  const node = parseExpression(text);
  if (node.type === "CallExpression") return print(node.callee as Node) === "changed";
  if (node.type === "BinaryExpression") return COMPARISON.test(node.operator);
  return node.type === "UnaryExpression" && node.operator === "!";
}

/** JSON has no NaN, which is what a BCD variable reads as when its digits are not decimal. */
export function shown(value: number): number | string {
  return Number.isFinite(value) ? value : "not a number";
}

export function asHex(value: number): string {
  return formatAddress(value).replace(/0x00(?=..$)/, "0x");
}
