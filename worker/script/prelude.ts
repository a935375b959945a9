/**
 * Runs in QuickJS before the script, and turns the host's functions, which take only numbers and strings, into its
 * globals. `host.step` returns twice the frames left, plus one when the Worker must rest.
 */
export const PRELUDE = `(host) => {
  const list = (buttons) => (Array.isArray(buttons) ? buttons : [buttons ?? ""]).join();
  const show = (value) => (typeof value === "string" ? value : JSON.stringify(value) ?? String(value));
  const step = (frames = 1) => {
    for (let left = frames; ; ) {
      const answer = host.step(left);
      if (answer % 2 === 1) host.rest();
      left = Math.floor(answer / 2);
      if (left === 0) return;
    }
  };
  const { frame, read, evaluate, save, restore, screenHash, screenshot } = host;
  const log = (...values) => host.log(values.map(show).join(" "));
  Object.assign(globalThis, {
    frame, read, evaluate, save, restore, screenHash, screenshot, step, log,
    console: { log, warn: log, error: log },
    readBytes: (address, length) => host.readBytes(address, length).split(",").filter(Boolean).map(Number),
    write: (address, value, type) => host.write(address, typeof value === "object" ? Array.from(value).join() : value, type),
    hold: (buttons, port = 0) => host.hold(list(buttons), port),
    reset: (hard) => host.reset(hard ? 1 : 0),
    press(buttons, frames = 2, port = 0) {
      const before = host.held(port);
      host.hold(before + "," + list(buttons), port);
      step(frames);
      host.hold(before, port);
      step();
    },
    until(condition, maxFrames = 600) {
      const isMet = typeof condition === "function" ? condition : () => evaluate(condition);
      for (let left = maxFrames; !isMet(); left--) {
        if (left <= 0) return false;
        step();
      }
      return true;
    },
  });
  return (value) => (value instanceof Promise ? undefined : JSON.stringify(value) ?? "null");
}`;
