import { utf8ToBytes } from "@noble/hashes/utils.js";
import { sha1Hex } from "../../../worker/base/hash.ts";
import type { Call, Image, Outcome } from "../../../worker/base/protocol/wire.ts";

const LONGEST_VALUE = 60;
const LONGEST_RESULT = 4000;
/** A result's summary omits these fields, which the line shows elsewhere or which mean little to a person. */
const OMITTED_FIELDS = ["op", "machine", "frame", "screenHash", "sha1", "game", "width", "height"];

/** Guests see only these arguments. The others, and all results, can hold the owner's paths or bytes of the ROM. */
const GUEST_ARGUMENTS = ["buttons", "frames", "port", "address", "length", "condition", "frame"];
const SHOWING_THE_SCREEN = /^(frame|input|runUntil|script)\b/;

interface Common {
  id: string;
  at: number;
  session: string;
  /** The client's name, or else the start of the session's id. */
  who: string;
}

export interface CallEntry extends Common {
  kind: "call";
  title: string;
  args: string;
  /** The arguments that a guest may see. It is undefined if a guest may not see the call at all. */
  harmlessArgs?: string;
  ended?: {
    ok: boolean;
    ms: number;
    summary: string;
    detail: string;
    machine?: string;
    frame?: number;
    image?: Image;
  };
}

export type FeedEntry = CallEntry | (Common & { kind: "connected" | "disconnected" });

function brief(value: unknown): string {
  const isNames =
    Array.isArray(value) && value.length < 10 && value.every((item) => typeof item === "string");
  const text = typeof value === "string" ? value : isNames ? value.join(" + ") : JSON.stringify(value);
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
}

function readable(fields: Record<string, unknown>, omitted: string[]): string {
  const said = Object.entries(fields).filter(
    ([name, value]) =>
      !omitted.includes(name) && value !== null && !(Array.isArray(value) && value.length === 0),
  );
  return said
    .slice(0, 8)
    .map(([name, value]) => `${name.slice(0, LONGEST_VALUE)}: ${brief(value)}`)
    .join(", ");
}

/** Picks the calls that were made after the link was, and that ended on the machine while it was on the stage. */
export function forGuests(
  entries: FeedEntry[],
  stage: { machine: string; since: number },
  linkMadeAt: number,
): FeedEntry[] {
  return entries.flatMap((entry): FeedEntry[] => {
    if (entry.kind !== "call") return [];
    const { at, who, title, harmlessArgs, ended } = entry;
    if (harmlessArgs === undefined || ended?.machine !== stage.machine) return [];
    if (at < linkMadeAt || at + ended.ms < stage.since) return [];
    const image = SHOWING_THE_SCREEN.test(title) ? ended.image : undefined;
    const brief = { ok: ended.ok, ms: ended.ms, frame: ended.frame, summary: "", detail: "", image };
    const id = sha1Hex(utf8ToBytes(entry.id));
    return [{ id, at, who, session: who, kind: "call", title, args: harmlessArgs, ended: brief }];
  });
}

export function describeCall({ tool, args, role }: Pick<Call, "tool" | "args"> & Partial<Call>) {
  const notForGuests = Object.keys(args).filter((name) => !GUEST_ARGUMENTS.includes(name));
  return {
    title: typeof args.op === "string" ? `${tool} ${brief(args.op)}` : tool,
    args: readable(args, ["op"]),
    // MAME calls have no role, because they never pass through the tab.
    harmlessArgs: role && readable(args, notForGuests),
  };
}

export function describeOutcome(outcome: Outcome, ms: number): CallEntry["ended"] {
  if (!outcome.ok) return { ok: false, ms, summary: outcome.error, detail: "" };
  const { machine, frame } = outcome.value as { machine?: string; frame?: number };
  const detail = JSON.stringify(outcome.value).slice(0, LONGEST_RESULT);
  return {
    ok: true,
    ms,
    summary: readable(outcome.value, OMITTED_FIELDS),
    detail,
    machine,
    frame,
    image: outcome.images.find(({ mimeType }) => mimeType.startsWith("image/")),
  };
}
