import type { Picture } from "../../../../worker/formats/pictures/picture.ts";

/** A live MAME, as the page needs it. None of this waits for an agent's call to end, and none of it runs a frame unasked. */
export interface ShowableMame {
  readonly session: string;
  readonly system: string;
  readonly title: string;
  readonly frame: number;
  readonly isRunning: boolean;
  /** The digital inputs, by the names that `mame_send_input` takes. `type` is MAME's token, such as "P1_BUTTON1" or "COIN1". */
  readonly inputs: { name: string; type: string }[];
  /** The display's width over its height, as it is turned. */
  readonly aspect: number;
  picture(): Promise<Picture>;
  setInput(field: string, value: number): Promise<void>;
  /** Runs at the machine's true rate, for a person. */
  play(): Promise<void>;
  pause(): Promise<void>;
}

export interface LiveListener {
  /** It was launched, ran frames, loaded a state, paused or resumed. Called often, so it must be cheap. */
  changed(mame: ShowableMame): void;
  ended(mame: ShowableMame): void;
}
