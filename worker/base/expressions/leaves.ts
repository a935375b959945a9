/** Lets a struct or an array stand where a list of numbers is wanted, as in a chart. */
import { CallError, quote } from "../errors.ts";
import { type Scope, typeOf } from "./compile.ts";
import { MAX_TYPE_DEPTH, plainType } from "./type-names.ts";
import { childrenOf, isScalar, type TypedValue } from "./typed-value.ts";

/** Replaces each expression that is a struct or an array by those of the numbers in it, up to `most` for each. */
export function leavesOf(texts: string[], scope: Scope, most = 256): string[] {
  return texts.flatMap((text) => {
    const type = typeOf(text, scope);
    const leaves: string[] = [];
    let visits = 0;
    const visit = (value: TypedValue, depth: number) => {
      if (leaves.length >= most || ++visits > most * MAX_TYPE_DEPTH || depth > MAX_TYPE_DEPTH)
        throw new CallError(`${quote(text)} holds more than ${most} numbers. Name a part of it.`);
      if (isScalar(plainType(value.type))) leaves.push(value.expression);
      else for (const child of childrenOf(value, scope.memory(), 0, most + 1)) visit(child, depth + 1);
    };
    // Only the type matters, so any address will do.
    if (type) visit({ expression: text, type, storage: { kind: "memory", address: 0 } }, 0);
    return leaves.length > 0 ? leaves : text;
  });
}
