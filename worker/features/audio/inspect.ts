import { type PageRequest, pageOf } from "../../base/calls/paging.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import type { Emulator } from "../../engine/emulator/emulator.ts";
import { Stepper } from "../../engine/emulator/stepper.ts";
import { resolveButtons } from "../../platforms/contract/controls.ts";
import type { Channel, SoundChip } from "../../platforms/contract/sound-chip.ts";
import { capture } from "./capture.ts";
import { analyseSound } from "./loudness.ts";
import { type Pitch, pitchOf } from "./notes.ts";
import { notesIn } from "./pitch.ts";

/** This many frames are enough to measure a level and a pitch. */
const LISTEN_FRAMES = 4;
const FASTEST_PAL_FPS = 55;
const HIGHEST_HEARD_HZ = 20_000;
/** The characters that are left for the channels and levels, beside the list of changes. */
const OTHER_CHARACTERS = 800;

export interface ChannelReport extends Partial<Pitch> {
  channel: string;
  playing: boolean;
  volume: number;
  muted?: string;
  settings?: Channel["settings"];
}

interface Change extends Partial<Pitch> {
  frame: number;
  channel: string;
  volume: number;
}

interface InspectRequest extends PageRequest {
  frames?: number;
  buttons: string[];
  port: number;
  timeBudget?: number;
}

function readChannels(chip: SoundChip | undefined, emulator: Emulator): ChannelReport[] {
  const channels = chip?.channels(emulator.bus, emulator.fps < FASTEST_PAL_FPS) ?? [];
  return channels.map(({ name, volume, hz, muted, settings }) => {
    const isTooHigh = hz !== undefined && hz > HIGHEST_HEARD_HZ;
    const why = muted ?? (isTooHigh && volume > 0 ? "Its note is too high to hear." : undefined);
    const playing = volume > 0 && why === undefined;
    const pitch = playing && hz !== undefined ? pitchOf(hz) : {};
    return { channel: name, playing, volume: playing ? volume : 0, ...pitch, muted: why, settings };
  });
}

/** Looks ahead and goes back, so the machine does not move. */
export async function inspect({ timeline, control }: MachineContext, args: InspectRequest) {
  const { emulator, held, frame: firstFrame } = timeline;
  const chip = (await emulator.platform.sound?.())?.sound;
  const pressed = resolveButtons(emulator.platform, args.port, [...(held[args.port] ?? []), ...args.buttons]);
  const channels = readChannels(chip, emulator);
  const frames = args.frames ?? LISTEN_FRAMES;
  const stepper = new Stepper({ step: () => emulator.runFrame() }, control, frames, args.timeBudget);
  const changes: Change[] = [];
  let before = channels;
  const noteChanges = () => {
    const now = readChannels(chip, emulator);
    for (const [at, { channel, volume, hz, note }] of now.entries()) {
      if (volume !== before[at]?.volume || hz !== before[at]?.hz)
        changes.push({ frame: firstFrame + stepper.framesRun, channel, volume, note, hz });
    }
    before = now;
  };
  const sound = await timeline.tryOut(() => {
    emulator.hold(
      emulator.platform.ports.map((_, port) => (port === args.port ? pressed : (held[port] ?? []))),
    );
    return capture(emulator.core, (endFrame) =>
      stepper.run(frames, () => {
        noteChanges();
        return endFrame();
      }),
    );
  });
  const analysis = analyseSound(sound);
  const page = chip && args.frames !== undefined ? pageOf(changes, args, OTHER_CHARACTERS) : undefined;
  return {
    chip: chip?.name,
    channels: chip && channels,
    framesChecked: stepper.framesRun,
    stopped: stepper.stopped,
    ...analysis.loudness,
    pitch: notesIn(sound, analysis, firstFrame).pitch,
    changes: page?.items,
    ...page?.position,
    notes: chip
      ? undefined
      : [`The ${emulator.platform.name}'s channels are not decoded, so this is their mix.`],
  };
}
