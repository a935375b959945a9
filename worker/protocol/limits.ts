const MB = 1024 * 1024;

/** Every limit that a caller can meet. */
export const limits = {
  bodyBytes: 64 * MB,
  /** A file read through the relay: a ROM, an archive or a state. */
  fileBytes: 256 * MB,
  romBytes: 64 * MB,
  framesPerCall: 10_000_000,
  /** Under the 60 s after which MCP clients give up. */
  timeBudgetMs: 50_000,
  resultCharacters: 8000,
  imageSide: 2000,
  expressionLength: 2000,
  expressionDepth: 64,
  liveWorkers: 8,
  idleMs: 30 * 60_000,
} as const;

export function megabytes(bytes: number): string {
  return `${Math.round((bytes / MB) * 10) / 10} MB`;
}
