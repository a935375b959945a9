const MB = 1024 * 1024;

/** The limits of a call. `docs/reference/limits.md` is written from these. */
export const limits = {
  bodyBytes: 64 * MB,
  /** A file read through the relay: a ROM, an archive or a state. */
  fileBytes: 256 * MB,
  /** A backup has no limit, as it moves in pieces of this size. */
  pieceBytes: MB,
  /** One message from the owner's tab, which must hold all the files that a call writes. */
  tabMessageBytes: 1024 * MB,
  romBytes: 64 * MB,
  /** All the files of an archive together. */
  unpackedBytes: 256 * MB,
  batteryBytes: 4 * MB,
  symbolFileBytes: 64 * MB,
  symbols: 500_000,
  /** One C file, and all of a game's declarations together. */
  declarationCharacters: MB,
  /** Four times the largest file of libretro's database. */
  cheatFileBytes: 4 * MB,
  cheats: 20_000,
  tableFileBytes: MB,
  regressionBytes: 16 * MB,
  regressionSteps: 200_000,
  inputSteps: 100_000,
  audioFrames: 7200,
  breakpoints: 64,
  /** All runs and their keyframes. */
  journalBytes: 512 * MB,
  /** How long the bin keeps what was removed or replaced. */
  binMs: 30 * 24 * 60 * 60_000,
  framesPerCall: 10_000_000,
  /** The length of an imported run: about 190 days of play. */
  runFrames: 1_000_000_000,
  /** The longest replay link that romtab makes. Chat and mail programs cut longer ones. */
  linkCharacters: 8000,
  /** The longest replay link that romtab opens. */
  longestLink: 100_000,
  /** This is under the 60 s after which MCP clients give up. */
  timeBudgetMs: 50_000,
  /** How long opening a run may spend on comparing its replay on another version of its core. */
  replayCheckMs: 20_000,
  resultCharacters: 8000,
  imageSide: 2000,
  expressionLength: 2000,
  expressionDepth: 64,
  assemblyCharacters: 64_000,
  assembledBytes: MB,
  scriptCharacters: 200_000,
  scriptBytes: 64 * MB,
  /** All that a script has saved. */
  checkpointBytes: 256 * MB,
  machines: 1000,
  /** A Worker that is silent for this long is ended. */
  hangMs: 10_000,
  liveWorkers: 8,
  idleMs: 30 * 60_000,
} as const;

/** The limits of shared rooms, whose users are strangers. */
export const hostingLimits = {
  rooms: 2000,
  guests: 32,
  connectionsPerAddress: 128,
  /** One message from a tab. It also limits a call with a ROM in it. */
  messageBytes: 16 * MB,
  guestMessageBytes: 8192,
  castBytes: MB,
  pendingCalls: 64,
  callsPerSecond: 200,
  /** Requests whose token the tab has not vouched for. */
  unverifiedPerSecond: 10,
  tabMessagesPerSecond: 1000,
  guestMessagesPerSecond: 120,
  castBytesPerSecond: 4 * MB,
} as const;

export function megabytes(bytes: number): string {
  return `${Math.round((bytes / MB) * 10) / 10} MB`;
}
