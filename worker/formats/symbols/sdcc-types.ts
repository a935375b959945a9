/** The records of `sdcc --debug`, in each object's .adb and the linker's .cdb: `S:G$x$0_0$0({2}SI:S),E,0,0`. */

import { dataOfType } from "./format.ts";
import { cNameOf } from "./noice.ts";
import type { Label } from "./symbol-file.ts";

/** The outermost part of the type is first. Variables in registers (R) and on the stack (B) have no address. */
const RECORD = /^S:(\S+?)\(\{(\d+)\}(\w\w|)[^)]*:([SU])\),[^RB]/;
const INTEGERS = ["SC", "SS", "SI", "SL"];
const FUNCTION = "DF";
const ARRAY = "DA";

function traitsOf(size: number, outer: string, sign: string | undefined): Partial<Label> {
  if (outer === FUNCTION) return { kind: "code" };
  const isPointer = outer.startsWith("D") && outer !== ARRAY;
  // A bool has no letters of its own.
  const isBool = size === 1 && outer === "";
  return dataOfType(size, INTEGERS.includes(outer) ? sign === "S" : isPointer || isBool ? false : undefined);
}

export function addSdccTypes(labels: Label[], records: string[]): void {
  const keyOf = ({ name, module = "" }: Pick<Label, "name" | "module">) =>
    `${module} ${name.startsWith(`${module}::`) ? name.slice(module.length + 2) : name}`;
  const byKey = new Map(labels.map((label) => [keyOf(label), label]));
  for (const record of records) {
    const [, symbol = "", size, outer = "", sign] = RECORD.exec(record) ?? [];
    const named = cNameOf(symbol);
    const label = named && byKey.get(keyOf(named));
    // An array that is only declared has no size.
    if (label && !label.isConstant && Number(size) > 0)
      Object.assign(label, traitsOf(Number(size), outer, sign));
  }
}
