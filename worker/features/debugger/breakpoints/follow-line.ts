/** Keeps a breakpoint on its source line from one build to the next. */

import { findLine, hashOf, lineInFile } from "../../../base/edited-lines.ts";
import { CallError, quote } from "../../../base/errors.ts";
import type { FollowedLine } from "../../../engine/storage/records.ts";
import type { SourceMap, SourcePosition } from "../../../engine/symbols/source-map.ts";

export function lineToFollow(source: SourceMap, sha1: string, { file, line }: SourcePosition): FollowedLine {
  const lines = source.textOf(file)?.split("\n");
  const content = lines && lineInFile(lines, line - 1);
  return { kind: "line", file, line, sha1, content };
}

/** Throws, with the reason, if the line cannot be found in the sources of the revision `sha1`. */
export function followLine(
  source: SourceMap,
  sha1: string,
  followed: FollowedLine,
): SourcePosition & { isEdited: boolean } {
  const { line, content } = followed;
  const file = source.fileNamed(followed.file);
  const lines = source.textOf(file)?.split("\n");
  if (!content || !lines) {
    if (sha1 === followed.sha1) return { file, line, isEdited: false };
    throw new CallError(
      `It was set in another build, and without the text of ${quote(file)} its line cannot be found again.`,
    );
  }
  const found = findLine(content, line - 1, lines);
  if (found === undefined)
    throw new CallError(`Its line, ${quote(content.own)}, is no longer in ${quote(file)}.`);
  return { file, line: found + 1, isEdited: hashOf(lines[found] as string) !== hashOf(content.own) };
}
