/** Takes a port on which a machine's Worker sends its sound, and reports each underrun to the page. */
import { SoundBuffer } from "./sound-buffer.ts";

declare const sampleRate: number;
declare class AudioWorkletProcessor {
  port: MessagePort;
}
declare function registerProcessor(name: string, processor: typeof AudioWorkletProcessor): void;

class Sound extends AudioWorkletProcessor {
  readonly #buffer = new SoundBuffer(sampleRate);
  #source: MessagePort | undefined;

  constructor() {
    super();
    this.port.onmessage = ({ ports: [source] }) => {
      this.#source?.close();
      this.#source = source;
      this.#buffer.add({ samples: new Int16Array(), rate: 0 });
      if (source) source.onmessage = ({ data }) => this.#buffer.add(data);
    };
  }

  process(_: unknown, [[left, right]]: [[Float32Array, Float32Array]]): boolean {
    const before = this.#buffer.underruns;
    this.#buffer.fill(left, right);
    if (this.#buffer.underruns > before) this.port.postMessage(this.#buffer.underruns);
    return true;
  }
}

registerProcessor("sound", Sound);
