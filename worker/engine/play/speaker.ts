import type { Core } from "../../cores/libretro/core.ts";

export interface SoundPiece {
  /** Interleaved stereo samples. There are none when the sound stops on purpose. */
  samples: Int16Array;
  rate: number;
}

/** Runs `action`, and returns the sound that the core made during it. */
export function recordSound(core: Core, action: () => void): Int16Array<ArrayBuffer> {
  const pieces: Int16Array[] = [];
  core.onAudio = (samples) => pieces.push(samples.slice());
  try {
    action();
  } finally {
    core.onAudio = undefined;
  }
  const all = new Int16Array(pieces.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const piece of pieces) {
    all.set(piece, at);
    at += piece.length;
  }
  return all;
}

/** Sends sound straight to whoever listens, and never waits for them: blocked audio cannot stall a game. */
export class Speaker {
  readonly #ports = new Map<string, MessagePort>();

  attach(listener: string, port: MessagePort | null): void {
    this.#ports.get(listener)?.postMessage({ samples: new Int16Array(), rate: 0 } satisfies SoundPiece);
    if (port) this.#ports.set(listener, port);
    else this.#ports.delete(listener);
  }

  /** `speed` stretches the sound with the game. */
  playDuring(core: Core, speed: number, action: () => void): void {
    if (this.#ports.size === 0) action();
    else {
      const samples = recordSound(core, action);
      if (samples.length > 0) this.#send({ samples, rate: core.environment.reported.sampleRate * speed });
    }
  }

  hush(): void {
    this.#send({ samples: new Int16Array(), rate: 0 });
  }

  #send(piece: SoundPiece): void {
    for (const port of this.#ports.values()) port.postMessage(piece);
  }
}
