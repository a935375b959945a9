import { toBase64 } from "../../base/calls/fields.ts";
import { type PageRequest, pageOf } from "../../base/calls/paging.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { stepperFor } from "../../engine/calls/running.ts";
import { type InputStep, playSteps } from "../../engine/timeline/input-steps.ts";
import { pngOf } from "../../formats/pictures/png.ts";
import { encodeWav } from "../../formats/sound/wav.ts";
import { capture } from "./capture.ts";
import { analyseSound } from "./loudness.ts";
import { notesIn, tonesIn } from "./pitch.ts";
import { soundPicture } from "./sound-picture.ts";

/** The characters that are left for the figures, beside the list of notes. */
const OTHER_CHARACTERS = 600;

interface RecordRequest extends InputStep, PageRequest {
  path?: string;
  base64: boolean;
  picture: boolean;
  timeBudget?: number;
}

export async function record(context: MachineContext, args: RecordRequest) {
  const { timeline, files } = context;
  const firstFrame = timeline.frame;
  const stepper = stepperFor(context, args.frames, args);
  const sound = await capture(timeline.emulator.core, (endFrame) =>
    playSteps(timeline, stepper, [args], endFrame),
  );
  const analysis = analyseSound(sound);
  const { pitch, notes } = notesIn(sound, analysis, firstFrame);
  const page = pageOf(notes, args, OTHER_CHARACTERS);
  const wav = encodeWav(sound);
  const firstSound = analysis.sounding.indexOf(true);
  return {
    ...stepper.summary,
    seconds: Number((analysis.mono.length / sound.sampleRate).toFixed(3)),
    sampleRate: sound.sampleRate,
    ...analysis.loudness,
    firstSound: firstSound < 0 ? undefined : firstFrame + firstSound,
    lastSound: firstSound < 0 ? undefined : firstFrame + analysis.sounding.lastIndexOf(true),
    pitch,
    tones: tonesIn(sound, analysis),
    melody: page.items,
    ...page.position,
    path: args.path === undefined ? undefined : await files.write(args.path, wav),
    base64: args.base64 ? toBase64(wav) : undefined,
    images: args.picture ? [pngOf(soundPicture(sound, analysis, firstFrame))] : [],
  };
}
