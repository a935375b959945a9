/** Plays the run's events again on a ROM that the journal knows nothing of. The caller puts the machine back. */

import { TimeSlicer } from "../../base/time-slicer.ts";
import { AddressFilter } from "../../cores/instrumentation/address-filter.ts";
import type { Watcher } from "../../cores/instrumentation/tracer.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { perform } from "../../engine/emulator/perform.ts";
import { liveBytes } from "../../engine/emulator/rom-edits.ts";
import { cancelled, Stepper } from "../../engine/emulator/stepper.ts";
import { differences, editsOf, withEdits } from "../../engine/journal/differences.ts";
import { type RomEdit, withChange } from "../../engine/journal/mods.ts";
import { withFixedChecksums } from "../../engine/media/checksums.ts";
import type { Held } from "../../platforms/contract/controls.ts";
import type { Extent } from "../../platforms/contract/rom-layout.ts";
import { Debugger } from "../debugger/debugger.ts";
import { WatchedBytes } from "../debugger/watched-bytes.ts";
import { MIRROR_PERIOD } from "./survey.ts";

export class Rehearsal {
  frame = 0;
  /** Set once the time has run out, after which nothing runs. */
  isOver = false;
  /** The last frame of the branch. */
  readonly end: number;
  /** A working copy that has grown is cut to this, because the running core cannot take more. */
  readonly romLength: number;
  readonly #branch: number;
  /** Many short runs would each end before their own first break. */
  readonly #slicer = new TimeSlicer();
  #index = 0;
  #held: Held;

  /** Lets `action` rehearse from power-on with these bytes as the ROM. */
  static async of<Result>(
    context: MachineContext,
    rom: Uint8Array,
    budgetSeconds: number | undefined,
    action: (rehearsal: Rehearsal) => Promise<Result>,
  ): Promise<Result> {
    const { timeline } = context;
    const { emulator, journal } = timeline;
    const debug = await Debugger.open(timeline);
    const result = await timeline.temporarily(async () => {
      await timeline.seek(journal.positionAt(journal.position.branch, 0));
      const rehearsal = new Rehearsal(context, debug, budgetSeconds);
      await rehearsal.edit([{ offset: 0, bytes: rom.subarray(0, emulator.rom.length) }]);
      return action(rehearsal);
    });
    emulator.debug.show(journal.position);
    return result;
  }

  private constructor(
    private readonly context: MachineContext,
    readonly debug: Debugger,
    private readonly budgetSeconds: number | undefined,
  ) {
    const { journal } = context.timeline;
    this.#branch = journal.position.branch;
    this.#held = context.timeline.buttons.down;
    this.end = journal.endOf(this.#branch).frame;
    this.romLength = context.timeline.emulator.rom.length;
  }

  /** Whether the running core can be given an edit, which it cannot be of a program that is loaded into RAM. */
  canEdit(edits: RomEdit[]): boolean {
    const isLive = liveBytes(this.context.timeline.emulator);
    return edits.every(({ offset, bytes }) => isLive(offset) && isLive(offset + bytes.length - 1));
  }

  /** It corrects the checksums too, since a game may check them as it starts. */
  async edit(edits: RomEdit[]): Promise<void> {
    const { emulator } = this.context.timeline;
    const before = emulator.image.edited;
    const { bytes } = await withFixedChecksums(emulator.platform, withEdits(before, edits));
    const changed = editsOf(bytes, differences(before, bytes));
    if (changed.length > 0) emulator.modify(withChange(emulator.mods, { kind: "rom", edits: changed }));
  }

  /** Runs `action`, and then comes back to this moment and this ROM. */
  async aside<Result>(action: () => Promise<Result>): Promise<Result> {
    const [moment, frame, index, held] = [
      this.context.timeline.checkpoint(),
      this.frame,
      this.#index,
      this.#held,
    ];
    const result = await action();
    moment.restore();
    [this.frame, this.#index, this.#held] = [frame, index, held];
    this.context.timeline.emulator.hold(held);
    return result;
  }

  /** Runs up to a frame, which may be past the end of the branch, or until `isDone`. */
  async runTo(frame: number, watcher?: Watcher, isDone?: () => boolean): Promise<void> {
    const {
      control,
      timeline: { emulator },
    } = this.context;
    const step = (ahead: number) => {
      this.#performDueEvents();
      if (watcher) emulator.debug.watch(watcher);
      this.debug.frame = this.frame;
      const polled = emulator.runFrame(ahead);
      this.frame++;
      return polled;
    };
    if (this.#slicer.isDue) await this.#slicer.yield();
    if (control.cancelled) throw cancelled();
    const stepper = new Stepper({ step }, control, 0, this.budgetSeconds);
    try {
      if (!this.isOver && !stepper.isOutOfTime()) await stepper.run(frame - this.frame, isDone);
    } finally {
      emulator.debug.unwatch();
    }
    this.isOver ||= stepper.stopped !== undefined;
  }

  /** Makes a watcher that reports each read of these bytes of the ROM, by the CPU or by DMA. */
  reading(extents: Extent[], onRead: (offset: number) => void): Watcher {
    const targets = extents.map(({ offset, length }) => ({
      on: "read" as const,
      place: { region: "rom", offset },
      length,
    }));
    const bytes = new WatchedBytes(this.debug, targets);
    const hear =
      (find: (address: number) => ReturnType<typeof bytes.of>) =>
      (on: string, address: number, size: number) => {
        for (let at = address; on === "read" && at < address + size; at++)
          for (const { target, offset } of find(at)) onRead(target.place.offset + offset);
      };
    // Some cores report every read of the ROM at a port, and the low bits of an address rule most of them out.
    const addresses = extents.flatMap(({ offset, length }) =>
      Array.from({ length }, (_, at) => this.debug.code.addressMap.addressOf(offset + at)),
    );
    const ports = addresses.every((address) => address !== undefined)
      ? AddressFilter.of(
          addresses.map((address) => ({ interval: [address, address], mask: MIRROR_PERIOD - 1 })),
        )
      : bytes.portFilter("read");
    return {
      loads: bytes.heapFilter("read"),
      heap: hear((address) => bytes.inHeap("read", address)),
      ports: { read: ports, write: AddressFilter.of([{ interval: [0, 0] }]) },
      port: bytes.needsPorts("read") ? hear((address) => bytes.atPort("read", address)) : undefined,
    };
  }

  /** The journal's own edits are left out, because the ROM has had all that matter from the start. */
  #performDueEvents(): void {
    const { emulator, journal, run, store } = this.context.timeline;
    for (
      let event = journal.eventAt(this.#branch, this.#index);
      event?.frame === this.frame;
      event = journal.eventAt(this.#branch, ++this.#index)
    ) {
      if (event.kind === "rom") continue;
      if (event.kind !== "input") emulator.debug.unwatch();
      this.#held = perform(
        { emulator, sha1: run.sha1, blob: (sha1) => store.blob(sha1) },
        event,
        this.#held,
      ).held;
    }
  }
}
