export type SoundChip = Record<never, never>;
