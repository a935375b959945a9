import { expect } from "vitest";

export const eventually = (read) => expect.poll(read, { timeout: 30_000, interval: 10 });

/** The person at the page: their calls, and their hands on one machine. */
export function personAt(tab, machine = "m1") {
  const slot = () => tab.workspace.registry.named(machine);
  const session = tab.session("person");
  const call = (tool, args = {}) => session(tool, { ...args, machine });
  const frame = async () => (await call("host")).frame;
  const person = {
    call,
    slot,
    frame,
    hold: (buttons, port = 0, holder = "") =>
      slot().use((service) => service.setButtons(port, buttons, holder)),
    setSpeed: (speed) => slot().use((service) => service.setSpeed(speed)),
    async step(buttons, frames, port = 0) {
      await person.hold(buttons, port);
      return call("frame", { op: "step", frames });
    },
    /** Lets a running machine go on for at least that many frames. */
    async watch(frames) {
      const target = (await frame()) + frames;
      await eventually(frame).toBeGreaterThanOrEqual(target);
    },
    /** Goes back to `target` or further, and returns the frame where it paused. */
    async rewindTo(target) {
      await person.setSpeed(-1);
      await call("host", { op: "resume" });
      await eventually(frame).toBeLessThanOrEqual(target);
      const paused = await call("host", { op: "pause" });
      await person.setSpeed(1);
      return paused.frame;
    },
  };
  return person;
}
