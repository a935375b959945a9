import { legacyHookDecode } from "@exodus/bytes/encoding-browser.js";
import type * as z from "zod";
import { CallError, messageOf } from "./errors.ts";

/** Decodes UTF-8, or the UTF-16 that a byte order mark announces, as PowerShell writes it. */
export function textOf(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

/** Whether decoded bytes were text: valid, and with no control character but white space. */
export function isPrintable(text: string): boolean {
  return !/[^\P{C}\t\r\n]|\ufffd/u.test(text);
}

/** Returns trimmed lines. Blank ones are kept, so that an index still gives a line's number. */
export function linesOf(bytes: Uint8Array): string[] {
  return textOf(bytes)
    .split(/\r\n?|\n/)
    .map((line) => line.trim());
}

/** `what` names the kind of file, for the error. */
export function parseJson<Value>(bytes: Uint8Array, schema: z.ZodType<Value>, what: string): Value {
  let json: unknown;
  try {
    json = JSON.parse(textOf(bytes));
  } catch (error) {
    throw new CallError(`This is not a ${what}: it is not JSON (${messageOf(error)}).`);
  }
  const { data, error } = schema.safeParse(json);
  const issue = error?.issues[0];
  if (issue) throw new CallError(`This is not a valid ${what}: "${issue.path.join(".")}": ${issue.message}`);
  return data as Value;
}
