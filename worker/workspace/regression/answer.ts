/** Turns the report of a regression run into a call's result. */
import type { Answer } from "../../base/calls/declare.ts";
import { toBase64 } from "../../base/calls/fields.ts";
import { messageOf } from "../../base/errors.ts";
import { limits } from "../../base/limits.ts";
import type { Verdict } from "../../base/protocol/verdict.ts";
import type { Image } from "../../base/protocol/wire.ts";
import { replayLink } from "../../engine/timeline/files/replay-link.ts";
import { encodeRun } from "../../engine/timeline/files/run-file.ts";
import type { Recording } from "../../engine/timeline/recording.ts";
import type { WorkspaceContext } from "../context.ts";
import type { PlayReport } from "./run-job.ts";

/** The replay link and the list of failures may each take this many characters of a result. */
const SHARE = limits.resultCharacters / 2 - 400;
const BRIEF = { failures: 10, images: 3, link: SHARE };
const FULL = { failures: 200, images: Number.POSITIVE_INFINITY, link: limits.longestLink };

export interface ReportOptions {
  full: boolean;
  site?: string | undefined;
  /** Where to write the failing run. */
  replay?: string | undefined;
  timeBudget?: number | undefined;
}

export function deadlineOf({ timeBudget }: ReportOptions): number {
  return performance.now() + (timeBudget === undefined ? limits.timeBudgetMs : timeBudget * 1000);
}

async function replayOf(
  context: Pick<WorkspaceContext, "files" | "site">,
  recording: Recording,
  { full, site, replay }: ReportOptions,
  fallback: string | undefined,
): Promise<Verdict["replay"]> {
  const whole = replayLink(site ?? context.site, recording);
  const link = whole.length <= (full ? FULL : BRIEF).link ? whole : undefined;
  const path = replay ?? (link || full ? undefined : fallback);
  if (path !== undefined) return { link, path: await context.files.write(path, encodeRun(recording)) };
  if (full) return { link, base64: toBase64(encodeRun(recording)) };
  if (link) return { link };
  throw new Error('It is too long for a link. Give "replay" a path, or "full".');
}

/** `fallback` is where a run that is too long for a link is written. */
export async function answerWith(
  context: Pick<WorkspaceContext, "files" | "site">,
  { failures, framesRun, recording, stopped, ...report }: PlayReport,
  args: ReportOptions,
  fallback: string | undefined,
): Promise<Answer & Verdict> {
  const most = args.full ? FULL : BRIEF;
  const images: Image[] = [];
  const listed: Verdict["failures"] = [];
  for (const { evidence, replacement, ...failure } of failures.slice(0, most.failures)) {
    if (!args.full && listed.length > 0 && JSON.stringify([...listed, failure]).length > SHARE) break;
    const isShown = evidence && images.length < most.images;
    const image = isShown ? images.push({ mimeType: "image/png", bytes: evidence }) - 1 : undefined;
    listed.push({ ...failure, image });
  }
  const notes = [...new Set(report.notes)].slice(0, most.failures);
  if (stopped) notes.push(`Time ran out at frame ${framesRun}, so the rest is not checked.`);
  const withoutReplay = (error: unknown) => void notes.push(`There is no replay. ${messageOf(error)}`);
  return {
    passed: failures.length === 0 && !stopped,
    failures: listed,
    failureCount: listed.length < failures.length ? failures.length : undefined,
    framesRun,
    stopped,
    replay: listed[0] && (await replayOf(context, recording, args, fallback).catch(withoutReplay)),
    notes,
    images,
  };
}
