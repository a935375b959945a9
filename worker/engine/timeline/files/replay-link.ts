/** A run in a URL's fragment, which a browser never sends to the host. */
import { base64urlnopad } from "@scure/base";
import { deflateSync, inflateSync } from "fflate";
import { CallError } from "../../../base/errors.ts";
import { limits } from "../../../base/limits.ts";
import type { Recording } from "../recording.ts";
import { runFromJson, runToJson } from "./run-file.ts";

const FRAGMENT = /#run=([\w-]*)/;

export function replayLink(site: string, recording: Recording): string {
  return `${site.replace(/#.*/, "")}#run=${base64urlnopad.encode(deflateSync(runToJson(recording), { level: 9 }))}`;
}

export function runFromLink(link: string): Recording {
  // Mail programs wrap long lines.
  const text = FRAGMENT.exec(link.replace(/\s/g, ""))?.[1];
  if (text === undefined) throw new CallError('This is not a replay link: it has no "#run=".');
  if (text.length > limits.longestLink)
    throw new CallError(`A replay link has ${limits.longestLink} characters at most.`, 413);
  let json: Uint8Array;
  try {
    json = inflateSync(base64urlnopad.decode(text));
  } catch {
    throw new CallError(
      "This replay link is cut off or changed. Ask for it again, or for the run as a file.",
    );
  }
  return runFromJson(json);
}
