import {
  AudioSample,
  AudioSampleSource,
  BufferTarget,
  canEncodeAudio,
  canEncodeVideo,
  Output,
  VideoSample,
  VideoSampleSource,
  WebMOutputFormat,
} from "mediabunny";
import { CallError, messageOf } from "../../base/errors.ts";
import type { ClipSource, ClipWriter } from "./clip.ts";
import { resize } from "./picture.ts";

const OPUS_RATE = 48_000;
const AUDIO_BITRATE = 96_000;
const BITS_PER_PIXEL = 0.15;

/** Resamples by linear interpolation, because each core has a sample rate of its own and Opus takes 48 kHz. */
function toOpusRate(sound: Int16Array, frames: number): Int16Array<ArrayBuffer> {
  const last = sound.length / 2 - 1;
  return new Int16Array(frames * 2).map((_, at) => {
    const place = ((at >> 1) * (last + 1)) / frames;
    const [before = 0, after = 0] = [Math.floor(place), Math.min(last, Math.ceil(place))].map(
      (frame) => sound[frame * 2 + (at & 1)],
    );
    return before + (after - before) * (place % 1);
  });
}

export async function webmWriter({ fps, sampleRate, scale, ...size }: ClipSource): Promise<ClipWriter> {
  if (!(await canEncodeVideo("vp8")) || !(await canEncodeAudio("opus")))
    throw new CallError('This browser cannot encode WebM. Use "format": "gif".');
  const scaledToEven = (side: number) => Math.ceil((side * scale) / 2) * 2;
  const [width, height] = [scaledToEven(size.width), scaledToEven(size.height)];
  const output = new Output({ format: new WebMOutputFormat(), target: new BufferTarget() });
  const video = new VideoSampleSource({
    codec: "vp8",
    bitrate: Math.round(width * height * fps * BITS_PER_PIXEL),
  });
  const audio = new AudioSampleSource({ codec: "opus", bitrate: AUDIO_BITRATE });
  output.addVideoTrack(video);
  output.addAudioTrack(audio);
  await output.start();
  const waiting: (VideoSample | AudioSample)[] = [];
  let [received, written] = [0, 0];
  const drain = async () => {
    for (const sample of waiting.splice(0)) {
      await (sample instanceof VideoSample ? video.add(sample) : audio.add(sample)).catch((error) => {
        throw new CallError(`The browser's encoder failed: ${messageOf(error)}`, 500);
      });
      sample.close();
    }
  };
  return {
    add(index, picture, sound) {
      const { pixels } = resize(picture(), width, height);
      waiting.push(
        new VideoSample(pixels.buffer, {
          format: "RGBX",
          codedWidth: width,
          codedHeight: height,
          timestamp: index / fps,
          duration: 1 / fps,
        }),
      );
      received += sound.length / 2;
      const frames = Math.round((received * OPUS_RATE) / sampleRate) - written;
      if (frames > 0)
        waiting.push(
          new AudioSample({
            data: toOpusRate(sound, frames),
            format: "s16",
            numberOfChannels: 2,
            sampleRate: OPUS_RATE,
            timestamp: written / OPUS_RATE,
          }),
        );
      written += frames;
    },
    drain,
    async finish() {
      await drain();
      await output.finalize();
      return new Uint8Array(output.target.buffer as ArrayBuffer);
    },
  };
}
