/** Argument types that several tools share. */
import { base64, base64nopad, hex } from "@scure/base";
import * as z from "zod";
import { CallError, unknownName } from "../errors.ts";
import { parseNumber } from "../expressions/address.ts";

/** Also takes a number written as text, such as "0x10". */
export function integer(min: number, max: number) {
  const fromText = (value: unknown) => (typeof value === "string" ? (parseNumber(value) ?? value) : value);
  return z.preprocess(fromText, z.int().min(min).max(max));
}

export const address = z.union(
  [z.int().min(0).max(0xffffffff), z.string()],
  'Give a number, "0xC06C" or "$C06C"',
);

/** An object inside an argument, whose misspelt keys get "did you mean" as arguments do. */
export function record<S extends Record<string, z.ZodType>>(shape: S) {
  const error = (issue: z.core.$ZodRawIssue) =>
    issue.code === "unrecognized_keys"
      ? unknownName("field", issue.keys[0] ?? "", Object.keys(shape)).message
      : undefined;
  return z.strictObject(shape, { error });
}

function decoded(decode: (text: string) => Uint8Array, problem: string) {
  return z.string().transform((text, context) => {
    try {
      return decode(text);
    } catch {
      context.issues.push({ code: "custom", message: problem, input: text });
      return z.NEVER;
    }
  });
}

export const hexBytes = decoded(
  (text) => hex.decode(text.replace(/0x|[\s$,]/gi, "")),
  'Give two hex digits for each byte, such as "a9ff"',
).refine((bytes) => bytes.length > 0, "Give at least one byte");

export const base64Bytes = decoded(
  (text) => base64nopad.decode(text.replace(/[\s=]/g, "")),
  "This is not base64",
);

export function toBase64(bytes: Uint8Array): string {
  return base64.encode(bytes);
}

export const path = z.string().min(1).describe("A local file");

/** Every op that writes a file takes this. `Files` acts on it, so the handler need not. */
export const overwrite = z.boolean().optional();

/** The name of the one argument among several that was given. */
export function exactlyOne<Name extends string>(args: Partial<Record<Name, unknown>>, names: Name[]): Name {
  const [first, ...others] = names.filter((name) => args[name] !== undefined);
  if (first !== undefined && others.length === 0) return first;
  throw new CallError(`Give exactly one of ${names.map((name) => `"${name}"`).join(", ")}.`);
}

export const expressions = z
  .array(z.string())
  .min(1)
  .max(64)
  .describe('Such as ["u8[0x75]", "u16[$10] > 3"]');
