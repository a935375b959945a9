import type { Core } from "../../cores/libretro/core.ts";
import type { Sound } from "../../formats/sound/wav.ts";

const STEREO = 2;

export interface CapturedSound extends Sound {
  /** Where each frame's sound starts, in samples of one channel, and then where the last one's ends. */
  frameStarts: number[];
}

/** Records the sound that a core makes during `play`, which must call `endFrame` after each frame. */
export async function capture(
  core: Core,
  play: (endFrame: () => false) => Promise<unknown>,
): Promise<CapturedSound> {
  const pieces: Int16Array[] = [];
  const frameStarts = [0];
  let length = 0;
  core.onAudio = (piece) => {
    pieces.push(piece.slice());
    length += piece.length;
  };
  try {
    await play(() => {
      frameStarts.push(length / STEREO);
      return false;
    });
  } finally {
    core.onAudio = undefined;
  }
  const samples = new Int16Array(length);
  pieces.reduce((at, piece) => {
    samples.set(piece, at);
    return at + piece.length;
  }, 0);
  return {
    sampleRate: Math.round(core.environment.reported.sampleRate),
    channels: STEREO,
    samples,
    frameStarts,
  };
}
