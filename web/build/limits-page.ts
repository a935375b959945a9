/** `docs/limits.md`. A limit with no words here fails the type check. */
import { hostingLimits, limits, megabytes } from "../../worker/base/limits.ts";
import { table } from "./markdown.ts";

const OF_CALLS: Record<keyof typeof limits, string> = {
  bodyBytes: "A request's body",
  fileBytes: "A file read by path, such as an archive",
  unpackedBytes: "An archive, unpacked",
  romBytes: "A ROM, patched or not",
  pieceBytes: "A piece of a backup on its way to or from disk. The whole has no limit",
  tabMessageBytes: "The files that any other call writes",
  batteryBytes: "A battery save",
  symbolFileBytes: "A symbol file",
  symbols: "Names in it",
  cheatFileBytes: "A cheat file",
  cheats: "Cheats on a machine",
  tableFileBytes: "A text table",
  regressionBytes: "A regression file",
  regressionSteps: "Steps in it",
  framesPerCall: "Frames in a call or a regression file",
  inputSteps: "Steps in an input sequence",
  audioFrames: "Frames in a recording of sound",
  runFrames: "Frames in a run that is imported",
  linkCharacters: "Characters in a replay link that is made. A longer one becomes a file",
  longestLink: "Characters in a replay link that is opened",
  expressionLength: "Characters in an expression",
  expressionDepth: "Levels of brackets in it",
  scriptCharacters: "Characters in a script",
  scriptBytes: "A script's memory",
  checkpointBytes: "All that a script has saved",
  breakpoints: "Breakpoints on a machine",
  imageSide: "Pixels along a picture's side",
  resultCharacters: "Characters in a result, by default. The rest is paged",
  timeBudgetMs: "A long call, by default. It keeps the frames that it ran",
  machines: "Machines",
  liveWorkers: "Machines with a live Worker. The rest are parked",
  idleMs: "A machine's idleness, before it is parked",
  hangMs: "A Worker's silence, before it is ended",
  journalBytes: "All runs and their keyframes, before they are [trimmed](library.md#what-is-trimmed)",
  binMs: "Time in the [bin](library.md#the-bin)",
};

const OF_SHARED_ROOMS: Record<keyof typeof hostingLimits, string> = {
  rooms: "Rooms, unless `--max-rooms` says otherwise. Cloudflare has no limit",
  connectionsPerAddress: "Sockets and calls from one address; on Cloudflare, in each room",
  guests: "Guests in a room",
  pendingCalls: "Calls under way in a room",
  callsPerSecond: "Requests a second to a room",
  knocksPerSecond: "Requests a second with a token that the tab has not vouched for",
  messageBytes: "A tab's message. A request may be 1 MB less",
  tabMessagesPerSecond: "A tab's messages a second",
  castBytes: "One picture or piece of sound for guests",
  castBytesPerSecond: "Picture and sound a second",
  guestMessageBytes: "A guest's message",
  guestMessagesPerSecond: "A guest's messages a second",
};

const DAY_MS = 24 * 60 * 60_000;

function amount(name: string, value: number): string {
  if (name.includes("Bytes")) return value < 2 ** 20 ? `${value / 1024} KB` : megabytes(value);
  if (name.endsWith("Ms") && value >= DAY_MS) return `${value / DAY_MS} days`;
  if (name.endsWith("Ms")) return value < 60_000 ? `${value / 1000} s` : `${value / 60_000} min`;
  return value.toLocaleString("en");
}

function tableOf<Name extends string>(words: Record<Name, string>, values: Record<Name, number>): string {
  const rows = (Object.keys(words) as Name[]).map((name) => [words[name], amount(name, values[name])]);
  return table(["What", "At most"], rows);
}

export function limitsPage(): string[] {
  return [
    "# Limits",
    "A call past a limit is refused before its work starts, and changes nothing. [Tools](tools.md) gives each argument's own range, and [Development](development.md#figures) the costs at ten times the usual sizes.",
    tableOf(OF_CALLS, limits),
    "The library is bounded only by the browser's quota. When that is full, a call fails with status 507.",
    "## Shared rooms",
    tableOf(OF_SHARED_ROOMS, hostingLimits),
  ];
}
