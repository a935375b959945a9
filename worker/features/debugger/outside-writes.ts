/** What sets memory without an instruction: calls, loaded states, cheats and edits of the ROM. */
import { quote } from "../../base/errors.ts";
import type { Bus } from "../../base/memory/bus.ts";
import { type Byte, bytesOf, cellsOf, isWritable } from "../../engine/emulator/run-effects.ts";
import { BUS } from "../../engine/emulator/store.ts";
import type { JournalEvent } from "../../engine/journal/journal.ts";
import { type ModChange, type Mods, NO_MODS, withChange } from "../../engine/journal/mods.ts";
import { isModChange } from "../../engine/journal/mods-at.ts";
import type { Cheat } from "../../formats/cheats/effect.ts";
import { compare, type Debugger, type Moment } from "./debugger.ts";
import { identityOf } from "./identity.ts";
import type { Located } from "./watched-bytes.ts";

/** A write by an event of the journal. It came just before the instruction at `moment`. */
export interface OutsideWrite {
  what: string;
  moment: Moment;
  event: JournalEvent;
}

export const EVENT_NAMES: Partial<Record<JournalEvent["kind"], string>> = {
  poke: "a memory write call",
  inside: "a memory write call",
  state: "a loaded state",
  battery: "an imported battery save",
  reset: "a power cycle",
};

export const isSaveRegion = (name: string | undefined) => name === "sram" || name === "eeprom";

export const cheatName = ({ name, code }: Cheat) => `the cheat ${quote(name ?? code)}`;

/** Compares bytes by their address in the heap, since a region can be a view of part of another. */
function overlapTest(bytes: Byte[]): (first: Byte, length?: number) => boolean {
  const inHeap = ({ region, offset }: Byte) => region.bytes.byteOffset + offset;
  const watched = bytes.filter(({ region }) => region.kind !== "rom").map(inHeap);
  const places = new Set(watched);
  return (first, length = 1) => {
    const start = inHeap(first);
    return length === 1 ? places.has(start) : watched.some((at) => at >= start && at < start + length);
  };
}

/** The last event of the journal that set any of those bytes. */
export function lastEventOn(
  { timeline, here, tracer }: Debugger,
  located: Located[],
): OutsideWrite | undefined {
  const bytes = located.flatMap(({ found }) => found ?? []);
  const identities = new Set(located.map(({ identity }) => identity));
  const { journal, emulator } = timeline;
  const overlaps = overlapTest(bytes);
  const isSaved = bytes.some(({ region }) => isSaveRegion(region.name));
  // A write inside a frame does not count if it is yet to come, or if one at an earlier instruction has replaced it.
  let limit = here;
  const event = journal.lastEvent(journal.position, (event) => {
    if (event.kind === "inside") {
      if (compare(event, limit) > 0) return false;
      limit = event;
    }
    const poke = event.kind === "poke" ? event : event.kind === "inside" ? event.poke : undefined;
    if (poke?.region === BUS)
      return poke.bytes.some((_, at) =>
        identities.has(identityOf(tracer.instrumentation, emulator, poke.offset + at, "write")),
      );
    const region = emulator.bus.regions.find(({ name }) => name === poke?.region);
    if (poke && region) return overlaps({ region, offset: poke.offset }, poke.bytes.length);
    return (
      event.kind === "state" ||
      (event.kind === "reset" && event.hard && !isSaved) ||
      (event.kind === "battery" && isSaved)
    );
  });
  if (!event) return undefined;
  const instruction = event.kind === "inside" ? event.instruction : 0;
  return { what: EVENT_NAMES[event.kind] ?? event.kind, moment: { frame: event.frame, instruction }, event };
}

/** Some cores clear memory when the reset button is pressed. */
export function lastReset({ timeline: { journal } }: Debugger, sinceFrame: number): string | undefined {
  const event = journal.lastEvent(journal.position, ({ kind }) => kind === "reset", sinceFrame);
  return event && `a reset at frame ${event.frame}`;
}

/** Lists the mods after each event that changed them, latest first, with the frame until which they held. */
export function modsHistory({ timeline: { journal } }: Debugger) {
  const { position } = journal;
  const history: { event: JournalEvent & ModChange; mods: Mods; until: number }[] = [];
  let mods: Mods = NO_MODS;
  for (const event of journal.eventsUpTo(position).filter(isModChange)) {
    mods = withChange(mods, event);
    const before = history.at(-1);
    if (before) before.until = event.frame;
    history.push({ event, mods, until: position.frame });
  }
  return history.reverse();
}

function writesTo(bus: Bus, overlaps: (byte: Byte) => boolean, { effects }: Cheat): boolean {
  return effects.some(
    (effect) =>
      effect.kind === "write" &&
      cellsOf(bus, effect).some((cell) =>
        bytesOf(bus, cell)?.some((byte) => (effect.acts || isWritable(byte)) && overlaps(byte)),
      ),
  );
}

export interface CheatWrite {
  cheat: Cheat;
  /** It last wrote as this frame was about to start. */
  frame: number;
  isOn: boolean;
  isConditional: boolean;
  /** Whether it wrote after `outside`, a write of that same frame. */
  follows(outside: OutsideWrite): boolean;
}

/** The cheat that wrote any of those bytes last, if its conditions held. It writes as it is added and after each frame. */
export function lastCheatOn(debug: Debugger, bytes: Byte[]): CheatWrite | undefined {
  const { journal, emulator } = debug.timeline;
  const { bus, mods: now } = emulator;
  const overlaps = overlapTest(bytes);
  for (const { mods, until } of modsHistory(debug)) {
    const cheat = mods.cheats.findLast((one) => writesTo(bus, overlaps, one));
    if (!cheat) continue;
    const isOwn = ({ enabled, code }: Cheat) => enabled && code === cheat.code;
    // Cheats run again after a state is loaded.
    const follows = ({ event: outside }: OutsideWrite) =>
      outside.kind === "state" ||
      outside !==
        journal.lastEvent(
          journal.position,
          (event) => event === outside || (event.kind === "cheats" && event.set.some(isOwn)),
        );
    const isConditional = cheat.effects.some(({ kind }) => kind !== "write");
    return { cheat, frame: until, isOn: now.cheats.some(isOwn), isConditional, follows };
  }
  return undefined;
}

/** What makes any of those bytes of ROM differ from the file. */
export function changeOfRom(debug: Debugger, bytes: Byte[]): string | undefined {
  const { rom, mods } = debug.timeline.emulator;
  const inRom = bytes.filter(({ region }) => region.name === "rom");
  const changed = inRom.find(({ region, offset }) => region.bytes[offset] !== rom[offset]);
  if (!changed) return undefined;
  const { region, offset } = changed;
  const cheat = mods.cheats.findLast(({ rom: codes }) =>
    codes.some(({ offsets, value }) => value === region.bytes[offset] && offsets.includes(offset)),
  );
  const { event } =
    modsHistory(debug).find(({ event }) =>
      event.kind === "cheats"
        ? event.set.some(({ code }) => code === cheat?.code)
        : !cheat &&
          event.edits.some((edit) => offset >= edit.offset && offset < edit.offset + edit.bytes.length),
    ) ?? {};
  return event && `${cheat ? cheatName(cheat) : "an edit of the ROM"} at frame ${event.frame}`;
}
