import { encode } from "@msgpack/msgpack";
import { computed, effect } from "@preact/signals";
import { transfer } from "comlink";
import type { CAST_KINDS } from "../../worker/base/protocol/guests.ts";
import type { MachineStatus } from "../../worker/engine/machine/machine.ts";
import type { Cast } from "../../worker/engine/play/display.ts";
import type { SoundPiece } from "../../worker/engine/play/speaker.ts";
import type { Broadcasts } from "../link/sharing/broadcasts.ts";
import { GuestFeeds } from "../link/sharing/guest-feeds.ts";
import type { MachineHandle } from "../workspace/machine-handle.ts";
import { focused } from "./focus.ts";
import { feed, owner } from "./tab.ts";

const LISTENER = "guests";
const SOUND_RATE = 24_000;
const SOUND_BATCH = SOUND_RATE / 20;
const FEED_MS = 500;

type CastKind = (typeof CAST_KINDS)[number];

/** The latest message of each kind that a slow connection has held back. */
const unsent = new Map<CastKind, Broadcasts[CastKind]>();

function cast<Kind extends CastKind>(kind: Kind, content: Broadcasts[Kind], { isUrgent = false } = {}): void {
  const link = owner.peek()?.sharing.link.peek();
  unsent.delete(kind);
  if (isUrgent || !link?.isBehind)
    link?.send({ type: "cast", kind, body: encode(content, { ignoreUndefined: true }) });
  else if (kind !== "sound") unsent.set(kind, content);
}

/** Reports the frame of the latest picture, because the machine's status is not updated during a call. */
function stageOf(machine: MachineHandle, { frame, running }: MachineStatus): Broadcasts["stage"] {
  const { title, platform } = machine.run;
  const latest = owner.peek()?.sharing.guests.shown.latest;
  const shown = latest?.machine === machine ? latest : undefined;
  return { title, platform, frame: shown?.seen.position.frame ?? frame, running, serial: shown?.serial };
}

/** Averages a machine's sound down to mono at one rate, and sends it in batches. */
function soundCaster(): (piece: SoundPiece) => void {
  const batch = new Int16Array(SOUND_BATCH);
  let [filled, sum, count, phase] = [0, 0, 0, 0];
  return ({ samples, rate }) => {
    for (let at = 0; at < samples.length; at += 2) {
      sum += (samples[at] as number) + (samples[at + 1] as number);
      count += 2;
      phase += SOUND_RATE / rate;
      if (phase < 1) continue;
      for (; phase >= 1; phase--) {
        batch[filled] = sum / count;
        filled = (filled + 1) % SOUND_BATCH;
        if (filled === 0) cast("sound", { samples: new Uint8Array(batch.buffer), rate: SOUND_RATE });
      }
      [sum, count] = [0, 0];
    }
  };
}

/** Shows guests the machine on the stage. It does no work while there are no guests. */
export function broadcastToGuests(): void {
  const hasGuests = computed(() => (owner.value?.sharing.guests.all.value.length ?? 0) > 0);
  const feeds = new GuestFeeds();
  /** The machine whose pictures the relay has. */
  let pictured: string | undefined;
  effect(() => {
    const machine = focused.value;
    if (owner.value) owner.value.sharing.guests.machine = machine;
    feeds.showMachine(machine?.name);
    const shown = hasGuests.value ? (machine?.name ?? "") : undefined;
    const isNew = shown !== pictured;
    pictured = shown;
    if (isNew) owner.peek()?.sharing.guests.shown.clear();
    if (shown === undefined) return;
    // The relay gives each new guest its latest picture, so one of another machine or an earlier time is cleared.
    if (isNew) cast("picture", null, { isUrgent: true });
    cast("stage", machine ? stageOf(machine, machine.status.value) : null, { isUrgent: isNew });
  });
  effect(() => {
    const machine = hasGuests.value ? focused.value : undefined;
    const worker = machine?.worker.value;
    if (!machine || !worker) return;
    const [pictures, sound] = [new MessageChannel(), new MessageChannel()];
    const castSound = soundCaster();
    pictures.port1.onmessage = ({ data }: MessageEvent<Cast>) => {
      owner.peek()?.sharing.guests.shown.add(machine, data);
      if (data.png) cast("picture", data.png);
      cast("stage", stageOf(machine, machine.status.peek()));
    };
    sound.port1.onmessage = ({ data }) => castSound(data);
    worker.tell((service) => service.attachViewers(transfer(pictures.port2, [pictures.port2])));
    worker.tell((service) => service.attachSpeaker(LISTENER, transfer(sound.port2, [sound.port2])));
    return () => {
      for (const { port1 } of [pictures, sound]) port1.close();
      worker.tell((service) =>
        Promise.all([service.attachViewers(null), service.attachSpeaker(LISTENER, null)]),
      );
    };
  });
  effect(() => {
    if (!hasGuests.value) return;
    const timer = setInterval(() => {
      if (owner.value) feeds.send(owner.value.sharing, feed.entries.value);
      for (const [kind, content] of [...unsent]) cast(kind, content);
    }, FEED_MS);
    return () => clearInterval(timer);
  });
}
