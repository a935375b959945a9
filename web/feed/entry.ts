import type { Call, Image, Outcome } from "../../worker/protocol/wire.ts";

const LONGEST_VALUE = 60;
const LONGEST_RESULT = 4000;
/** The line already says these, or they mean little to a person. */
const UNSAID = ["op", "machine", "frame", "screenHash", "sha1", "game", "width", "height"];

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

function readable(fields: Record<string, unknown>, unsaid: string[]): string {
  const said = Object.entries(fields).filter(
    ([name, value]) =>
      !unsaid.includes(name) && value !== null && !(Array.isArray(value) && value.length === 0),
  );
  return said
    .slice(0, 8)
    .map(([name, value]) => `${name.slice(0, LONGEST_VALUE)}: ${brief(value)}`)
    .join(", ");
}

export function describeCall({ tool, args }: Pick<Call, "tool" | "args">): Pick<CallEntry, "title" | "args"> {
  return {
    title: typeof args.op === "string" ? `${tool} ${brief(args.op)}` : tool,
    args: readable(args, ["op"]),
  };
}

export function describeOutcome(outcome: Outcome, ms: number): CallEntry["ended"] {
  if (!outcome.ok) return { ok: false, ms, summary: outcome.error, detail: "" };
  const { machine, frame } = outcome.value as { machine?: string; frame?: number };
  const detail = JSON.stringify(outcome.value).slice(0, LONGEST_RESULT);
  return {
    ok: true,
    ms,
    summary: readable(outcome.value, UNSAID),
    detail,
    machine,
    frame,
    image: outcome.images.find(({ mimeType }) => mimeType.startsWith("image/")),
  };
}
