/** Runs in QuickJS first, and makes the script's globals from the host's functions, which take only numbers and strings. */
export const PRELUDE = `(host) => {
  const list = (buttons) => (Array.isArray(buttons) ? buttons : [buttons ?? ""]).join();
  const show = (value) => (typeof value === "string" ? value : JSON.stringify(value) ?? String(value));
  // Calls to the host are costly, and most holds change nothing.
  let held = [];
  const hold = (buttons, port = 0) => {
    const names = typeof buttons === "string" ? buttons : list(buttons);
    if (names !== held[port]) host.hold(names, port);
    held[port] = names;
  };
  const restore = (name) => {
    held = [];
    host.restore(name);
  };
  const { step, frame, save, screenHash, screenshot } = host;
  const parsed = (value) => (typeof value === "string" ? JSON.parse(value) : value);
  const read = (address, type) => parsed(host.read(address, type));
  const evaluate = (expression) => parsed(host.evaluate(expression));
  const log = (...values) => host.log(values.map(show).join(" "));
  Object.assign(globalThis, {
    frame, read, evaluate, save, restore, screenHash, screenshot, step, hold, log,
    console: { log, warn: log, error: log },
    readBytes: (address, length) => host.readBytes(address, length).split(",").filter(Boolean).map(Number),
    write: (address, value, type) => host.write(address, typeof value === "object" ? Array.from(value).join() : value, type),
    reset: (hard) => host.reset(hard ? 1 : 0),
    press(buttons, frames = 2, port = 0) {
      host.press(list(buttons), port);
      step(frames);
      host.press("", port);
      step();
    },
    until(condition, maxFrames = 600) {
      const isMet = typeof condition === "function" ? condition : () => evaluate(condition);
      // Otherwise changed() would start from the value that an earlier wait saw last.
      if (typeof condition === "string") host.restart(condition);
      for (let left = maxFrames; !isMet(); left--) {
        if (left <= 0) return false;
        step();
      }
      return true;
    },
  });
  return (value) => (value instanceof Promise ? undefined : JSON.stringify(value) ?? "null");
}`;
