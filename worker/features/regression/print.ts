import type { Written } from "./format.ts";

const ONE_A_LINE = ["declarations", "variables", "lastKnown", "invariants", "steps"];

function members(value: object): string[] {
  if (Array.isArray(value)) return value.map(inline);
  return Object.entries(value)
    .filter(([, member]) => member !== undefined)
    .map(([key, member]) => `${JSON.stringify(key)}: ${inline(member)}`);
}

function inline(value: unknown): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const inside = members(value).join(", ");
  return Array.isArray(value) ? `[${inside}]` : `{ ${inside} }`;
}

function block(value: object): string {
  const [open, close] = Array.isArray(value) ? "[]" : "{}";
  const lines = members(value).map((line) => `\n    ${line}`);
  return `${open}${lines.join(",")}${lines.length > 0 ? "\n  " : ""}${close}`;
}

/** Prints one step on each line, so that a diff shows the steps that changed. */
export function printScenario(written: Written): Uint8Array {
  const lines = Object.entries(written)
    .filter(([, value]) => value !== undefined)
    .map(
      ([key, value]) => `  "${key}": ${ONE_A_LINE.includes(key) ? block(value as object) : inline(value)}`,
    );
  return new TextEncoder().encode(`{\n${lines.join(",\n")}\n}\n`);
}
