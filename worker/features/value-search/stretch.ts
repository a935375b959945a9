import { type Bus, writeRegion } from "../../base/memory/bus.ts";
import { bytesFor, offsetsOf, type Reading } from "./encodings.ts";
import type { Replays } from "./replay.ts";

interface Poke {
  region: string;
  reading: Reading;
  value: number;
  /** How many frames run before it. */
  after: number;
}

/** The frames that follow a moment, to be run again and again outside the journal with the buttons that they had. */
export class Stretch {
  readonly #start: { restore(): void };

  static async open(replays: Replays, frame: number): Promise<Stretch> {
    const { timeline } = replays;
    await replays.visit(frame);
    const { branch } = timeline.journal.position;
    // The events of that frame, such as a call's write, come before it.
    if (!replays.stopped)
      timeline.replayOn({ ...timeline.journal.positionAt(branch, frame + 1), frame }).finish();
    return new Stretch(replays);
  }

  private constructor(private readonly replays: Replays) {
    this.#start = replays.timeline.checkpoint();
  }

  /** Returns what `look` sees after the frames, and goes back to their start. */
  async run<Result>(frames: number, look: (bus: Bus) => Result, poke?: Poke): Promise<Result> {
    const { emulator, journal, buttons } = this.replays.timeline;
    const { branch, frame: first } = journal.position;
    const held = [...buttons.down];
    let [{ index }, done] = [journal.position, 0];
    await this.replays.run(frames, (ahead) => {
      for (
        let event = journal.eventAt(branch, index);
        event && event.frame <= first + done;
        event = journal.eventAt(branch, ++index)
      )
        if (event.kind === "input") held[event.port] = event.buttons;
      emulator.hold(Array.from(held, (down) => down ?? []));
      if (poke?.after === done) this.#write(poke);
      done++;
      return emulator.runFrame(ahead);
    });
    const result = look(emulator.bus);
    this.#start.restore();
    return result;
  }

  #write({ region, reading, value }: Poke): void {
    const { bus, core } = this.replays.timeline.emulator;
    const offsets = offsetsOf(reading);
    for (const [rank, byte] of (bytesFor(reading, value) ?? []).entries())
      writeRegion(bus.region(region), offsets[rank] as number, Uint8Array.of(byte));
    core.revision++;
  }
}
