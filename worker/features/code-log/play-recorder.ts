/** Watches play on one image of a ROM, and sorts what it saw into what holds for the file and what needs its edits. */

import type { Watcher } from "../../cores/instrumentation/tracer.ts";
import type { RomImage } from "../../engine/emulator/rom-image.ts";
import { differences } from "../../engine/journal/differences.ts";
import type { Findings } from "../../engine/storage/code-logs.ts";
import { CODE_FLAGS, type CodeLog, emptyLog, joinCopies, Logged } from "../../formats/code-log/code-log.ts";
import { packLog } from "../../formats/code-log/packed-log.ts";
import type { Decoded } from "../../formats/instructions/instruction.ts";
import type { Debugger } from "../debugger/debugger.ts";
import { changedBytes, describeEdits, hasAny, takeCode } from "./changed-bytes.ts";
import { FlowLog } from "./flow-log.ts";
import { RamCode } from "./ram-code.ts";
import { RomReadWatcher } from "./rom-reads.ts";

export class PlayRecorder {
  readonly watcher: Watcher;
  readonly flow: FlowLog;
  readonly image: RomImage;
  readonly #log: Required<CodeLog>;
  readonly #offsets: (number | undefined)[] = [];
  /** The bytes that a cheat has changed, and those of the file's instructions that it has put out of step. */
  readonly #cheated = new Set<number>();
  readonly #ramCode: RamCode;

  constructor(
    private readonly debug: Debugger,
    private readonly known: Uint8Array,
  ) {
    const { image, rom } = debug.timeline.emulator;
    this.image = image;
    this.#log = emptyLog(rom.length);
    for (const { offset, length } of differences(image.edited, image.bytes))
      for (let at = offset; at < offset + length; at++) this.#cheated.add(at);
    this.flow = new FlowLog(debug, (id, line) => {
      this.#offsets[id] = this.#isCheated(line) ? undefined : line.romOffset;
      if (line.romOffset === undefined) this.#ramCode.add(id, line, recording.bus);
    });
    const { recording } = this.flow;
    const { flags } = this.#log;
    const reads = new RomReadWatcher(debug, recording, ({ offset, length, master }) => {
      const flag = master?.draws ? Logged.DRAWN : Logged.DATA;
      for (let at = offset; at < offset + length; at++) {
        (flags[at] as number) |= flag;
        (known[at] as number) |= flag;
      }
    });
    this.#ramCode = new RamCode(image.edited, reads.chips);
    this.watcher = Object.assign(reads.watcher, { frameEnded: () => this.flow.endFrame() });
  }

  /**
   * Once edited code has run, the CPU may be anywhere, so all the code that ran is kept with those edits. What was read
   * elsewhere still counts for the file, because to call it unused would be the worse mistake.
   */
  finish(): Findings {
    const log = this.#log;
    const { rom } = this.debug.timeline.emulator;
    const { edited } = this.image;
    for (const { id, line, offset } of this.#ramCode.findSources(this.known)) {
      this.#offsets[id] = offset;
      log.copies.push({ offset, length: line.length, address: line.pc });
    }
    for (const id of this.flow.wildIds()) this.#offsets[id] = undefined;
    log.copies = joinCopies(log.copies);
    this.flow.writeTo(log, this.#offsets);
    const changes = changedBytes(rom, edited);
    const run = changes.filter((extent) => hasAny(log, extent, Logged.CODE));
    const used = run.length > 0 ? run : changes.filter((extent) => hasAny(log, extent, ~CODE_FLAGS));
    const ofEdits = run.length > 0 ? takeCode(log) : emptyLog(rom.length);
    for (const { offset, length } of changes) {
      for (let at = offset; at < offset + length; at++)
        (ofEdits.flags[at] as number) |= log.flags[at] as number;
      log.flags.fill(0, offset, offset + length);
    }
    return {
      log: packLog(log),
      edited: used.length > 0 ? [{ edits: describeEdits(edited, used), log: packLog(ofEdits) }] : [],
    };
  }

  #isCheated({ pc, romOffset, bytes, length, mode }: Decoded): boolean {
    const { edited, intercepted } = this.image;
    if (romOffset === undefined || this.#cheated.size + intercepted.size === 0) return false;
    const isChanged = bytes.subarray(0, length).some((byte, at) => byte !== edited[romOffset + at]);
    if (!isChanged && !this.#cheated.has(romOffset)) return false;
    const own = this.debug.code.decodeWithoutNames(
      { pc, romOffset, bytes: edited.subarray(romOffset) },
      mode,
    );
    if (isChanged) for (let at = 1; at < own.length; at++) this.#cheated.add(romOffset + at);
    return true;
  }
}
