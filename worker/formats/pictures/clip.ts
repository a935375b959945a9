import type { Picture } from "./picture.ts";

export interface ClipSource {
  frames: number;
  fps: number;
  sampleRate: number;
  /** The size of the first picture. A game that changes its mode is fitted to it. */
  width: number;
  height: number;
  scale: number;
}

/** Encodes a clip's frames as they are replayed. */
export interface ClipWriter {
  /** `index` counts from 0. The picture is made only if it is asked for. */
  add(index: number, picture: () => Picture, sound: Int16Array<ArrayBuffer>): void;
  /** Lets an encoder catch up. */
  drain?(): Promise<void>;
  finish(): Promise<Uint8Array>;
}
