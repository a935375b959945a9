/** Lists what DWARF says of the things that the symbol table names: functions, and variables at a fixed address. */

import type { TypeId } from "../../../base/expressions/c-types.ts";
import { Attribute, Op, Tag } from "./constants.ts";
import type { Entry } from "./entries.ts";
import { readExpression } from "./expression.ts";

const SCOPES: number[] = [Tag.NAMESPACE, Tag.STRUCT, Tag.CLASS, Tag.UNION, Tag.SUBPROGRAM];
const MAX_SCOPES = 8;

export interface Global {
  /** As the source spells it, after any function, class or namespace that it is in: `wobble::phase`. */
  name: string;
  address: number;
  /** A function has none. */
  type?: TypeId;
  /** The source file that it is private to. */
  file: string | undefined;
}

export const declarationOf = (entry: Entry) => entry.lineage.at(-1) as Entry;

export function fullNameOf(entry: Entry): string | undefined {
  if (entry.name === undefined) return undefined;
  const names = [entry.name];
  for (let scope = declarationOf(entry).parent, steps = 0; scope && steps < MAX_SCOPES; ) {
    if (SCOPES.includes(scope.tag)) {
      scope = declarationOf(scope);
      if (scope.name) names.unshift(scope.name);
      steps++;
    }
    scope = scope.parent;
  }
  return names.join("::");
}

/** Undefined for a variable that has no fixed address. */
export function addressOf(variable: Entry): number | undefined {
  const block = variable.block(Attribute.LOCATION);
  const [[code, address] = [], ...others] = block ? readExpression(block, variable.unit) : [];
  return code === Op.ADDR && others.length === 0 ? address : undefined;
}

export function globalOf(entry: Entry, address: number): Global | undefined {
  const name = fullNameOf(entry);
  const file = entry.holderOf(Attribute.EXTERNAL)
    ? undefined
    : declarationOf(entry).unit.root.text(Attribute.NAME);
  return name === undefined ? undefined : { name, address, file };
}
