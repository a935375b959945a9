/** The types that need no declaration: C's own, those of `<stdint.h>`, and the short names that game code uses. */
import type { CType } from "../../base/expressions/c-types.ts";
import type { Dialect } from "./dialects.ts";

export const TYPE_KEYWORDS = new Set(
  "void char short int long signed unsigned float double _Bool".split(" "),
);

const integer = (name: string, size: number, isSigned: boolean): CType => ({
  kind: "integer",
  name,
  size,
  isSigned,
});

/** The type that keywords such as `unsigned long int` name together, in any order, if they name one. */
export function keywordType(keywords: string[], dialect: Dialect): CType | undefined {
  const [sign, ...otherSigns] = keywords.filter((word) => word.endsWith("signed"));
  const rest = keywords.filter((word) => !word.endsWith("signed")).sort();
  const name = rest.join(" ").replace(/^int (?=long|short)/, "") || "int";
  if (otherSigns.length > 0) return undefined;
  const size = { char: 1, short: 2, int: dialect.intSize, long: 4, "long long": 8 }[name];
  if (name === "char" && !sign)
    return { kind: "integer", name, size: 1, isSigned: dialect.isCharSigned, style: "char" };
  if (size !== undefined)
    return integer(
      sign === "unsigned" || name === "char" ? `${sign} ${name}` : name,
      size,
      sign !== "unsigned",
    );
  if (sign) return undefined;
  if (name === "float" || name === "double")
    return { kind: "float", name, size: name === "float" ? 4 : dialect.doubleSize };
  if (name === "_Bool") return { kind: "integer", name, size: 1, isSigned: false, style: "boolean" };
  return name === "void" ? { kind: "void" } : undefined;
}

/** Such as `uint8_t`, `s16`, libgba's `vu32` and GBDK's `UINT8`. */
export function wellKnownType(name: string, dialect: Dialect): CType | undefined {
  const [, prefix, bits] =
    /^(u?int(?=\d+_t$)|(?:v?[us]|i|U?INT)(?=\d+$))(8|16|24|32|64)(_t)?$/.exec(name) ?? [];
  if (prefix) return integer(name, Number(bits) / 8, !/u/i.test(prefix));
  if (name === "bool") return { kind: "integer", name, size: 1, isSigned: false, style: "boolean" };
  if (name === "size_t" || name === "uintptr_t") return integer(name, dialect.intSize, false);
  return name === "ptrdiff_t" || name === "intptr_t" ? integer(name, dialect.intSize, true) : undefined;
}
