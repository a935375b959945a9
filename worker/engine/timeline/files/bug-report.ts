/** A bug report is a text file: a note that a person can read, and then a run file in base64. */
import { base64 } from "@scure/base";
import { CallError } from "../../../base/errors.ts";
import { textOf } from "../../../base/text.ts";

const [BEGIN, END] = ["-----BEGIN ROMTAB RUN-----", "-----END ROMTAB RUN-----"];

export function encodeBugReport(note: string, run: Uint8Array): string {
  return `${note}\n\nDrop this file on romtab to stand at the bug.\n\n${BEGIN}\n${base64.encode(run).replace(/.{76}/g, "$&\n")}\n${END}\n`;
}

/** Returns the run file, or undefined if this is not a bug report. */
export function decodeBugReport(file: Uint8Array): Uint8Array | undefined {
  const text = textOf(file);
  const start = text.lastIndexOf(BEGIN);
  if (start < 0) return undefined;
  try {
    return base64.decode(text.slice(start + BEGIN.length, text.lastIndexOf(END)).replace(/\s/g, ""));
  } catch {
    throw new CallError("This bug report is cut off or changed. Ask for it again as a file.");
  }
}
