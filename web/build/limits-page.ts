/** `docs/reference/limits.md`. A limit with no label here fails the type check. */
import { hostingLimits, limits, megabytes } from "../../worker/base/limits.ts";
import { table } from "./markdown.ts";

const OF_CALLS: Record<keyof typeof limits, string> = {
  bodyBytes: "A request's body",
  fileBytes: "A file read by path, such as an archive",
  unpackedBytes: "An archive, unpacked",
  romBytes: "A ROM, patched or not",
  pieceBytes: "One piece of a backup on its way to or from disk. The whole backup has no limit",
  tabMessageBytes: "All the files that one call writes, unless it is a backup",
  batteryBytes: "A battery save",
  symbolFileBytes: "A symbol file",
  symbols: "Names in a symbol file",
  declarationCharacters: "Characters of C in one file, and in all of a game's declarations",
  cheatFileBytes: "A cheat file",
  cheats: "Cheats on a machine",
  tableFileBytes: "A text table (`.tbl`)",
  regressionBytes: "A regression file",
  regressionSteps: "Steps in a regression file",
  framesPerCall: "Frames in a call or a regression file",
  inputSteps: "Steps in an input sequence",
  audioFrames: "Frames in a recording of sound",
  runFrames: "Frames in a run that is imported",
  linkCharacters: "Characters in a new replay link. A longer run is written as a file",
  longestLink: "Characters in a replay link that is opened",
  expressionLength: "Characters in an expression",
  expressionDepth: "Levels of brackets in an expression",
  assemblyCharacters: "Characters of assembly source",
  assembledBytes: "What assembly source assembles to",
  scriptCharacters: "Characters in a script",
  scriptBytes: "A script's memory",
  checkpointBytes: "All the snapshots that a script takes with `save`",
  breakpoints: "Breakpoints on a machine",
  imageSide: "Pixels along a picture's side",
  resultCharacters: "Characters in a result, by default. The rest is paged",
  timeBudgetMs: "Time for one call, by default. It then stops, and keeps the frames that it ran",
  machines: "Machines",
  liveWorkers: "Machines that have a Worker at once. The rest are [parked](calls.md#sessions-and-machines)",
  replayCheckMs:
    "Time that opening a run spends on its replay after [a core's upgrade](storage.md#when-a-core-is-upgraded)",
  idleMs: "Time that a machine is idle before it is parked",
  hangMs: "Time that a Worker may go without answering before it is ended",
  journalBytes: "All runs and their keyframes, before they are [trimmed](library.md#what-is-trimmed)",
  binMs: "Time in the [bin](library.md#the-bin)",
};

const OF_SHARED_ROOMS: Record<keyof typeof hostingLimits, string> = {
  rooms: "Rooms, unless `--max-rooms` says otherwise. Cloudflare has no limit",
  connectionsPerAddress: "Sockets and calls from one address. Cloudflare counts them for each room",
  guests: "Guests in a room",
  pendingCalls: "Calls under way in a room",
  callsPerSecond: "Requests a second to a room",
  unverifiedPerSecond: "Requests a second with a token that the tab has not yet accepted",
  messageBytes: "One message from a tab. The limit for a request is 1 MB less",
  tabMessagesPerSecond: "Messages a second from a tab",
  castBytes: "One picture or piece of sound for guests",
  castBytesPerSecond: "Picture and sound a second",
  guestMessageBytes: "One message from a guest",
  guestMessagesPerSecond: "Messages a second from a guest",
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
    "A call that is past one of these limits is refused before its work starts, and changes nothing. Many arguments also have a range of their own, which is in the tool's schema. [Measured figures](figures.md#calls-start-up-memory-and-scale) gives the cost of large ROMs, libraries and runs.",
    tableOf(OF_CALLS, limits),
    "The library is bounded only by the browser's quota. When that is full, a call fails with status 507.",
    "## Shared rooms",
    "A shared room is one tab and the people and agents who reach it through [its links](../share.md). These limits protect a relay that serves strangers.",
    tableOf(OF_SHARED_ROOMS, hostingLimits),
  ];
}
