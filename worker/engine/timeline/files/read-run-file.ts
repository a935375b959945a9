import { CallError } from "../../../base/errors.ts";
import type { NamedFile } from "../../../base/named-file.ts";
import { openArchive } from "../../../formats/archives/archive-formats.ts";
import { readBk2 } from "./bk2.ts";
import { decodeBugReport } from "./bug-report.ts";
import { isFm2, readFm2 } from "./fm2.ts";
import type { ReadRun } from "./movie.ts";
import { decodeRun } from "./run-file.ts";

/** A romtab run or another emulator's movie, told by its content. */
export async function readRunFile(file: NamedFile): Promise<ReadRun> {
  const entries = await openArchive(file);
  if (!entries) {
    if (isFm2(file.bytes)) return readFm2(file.bytes);
    const bytes = decodeBugReport(file.bytes);
    if (bytes) return readRunFile({ ...file, bytes });
    throw new CallError("This is not a romtab run, an FCEUX .fm2 or a BizHawk .bk2.");
  }
  const named = (pattern: RegExp) => entries.find(({ name }) => pattern.test(name));
  const [header, log] = [named(/(^|\/)header\.txt$/i), named(/(^|\/)input log\.txt$/i)];
  if (header && log) return readBk2(header.bytes, log.bytes);
  // TASVideos serves each movie in a zip.
  const inner = named(/^(?!__MACOSX).*\.(fm2|bk2)$/i);
  return inner && !/\.(fm2|bk2)$/i.test(file.name)
    ? readRunFile(inner)
    : { recording: decodeRun(entries), notes: [] };
}
