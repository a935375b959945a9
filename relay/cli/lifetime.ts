/** Runs `close` once, on a signal or when the returned function is called, and then exits. */
export function exitCleanly(close: () => Promise<unknown>, code = 0): () => void {
  let isClosing = false;
  const stop = () => {
    if (!isClosing) void close().finally(() => process.exit(code));
    isClosing = true;
  };
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, stop);
  // The relay holds no state that a failed call could have spoilt, so it goes on serving the others.
  process.on("unhandledRejection", (error) => console.error("romtab:", error));
  return stop;
}
