const NAMES = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"];
const [A4_HZ, A4_MIDI] = [440, 69];

export interface Pitch {
  hz: number;
  /** In equal temperament, with A4 at 440 Hz. */
  note: string;
  /** How far the pitch is above the note, in hundredths of a semitone. */
  cents: number;
}

export function semitonesOf(hz: number): number {
  return A4_MIDI + 12 * Math.log2(hz / A4_HZ);
}

export function pitchOf(hz: number): Pitch {
  const exact = semitonesOf(hz);
  const nearest = Math.round(exact);
  return {
    hz: Number(hz.toFixed(1)),
    note: `${NAMES.at(nearest % 12)}${Math.floor(nearest / 12) - 1}`,
    cents: Math.round(100 * (exact - nearest)),
  };
}
