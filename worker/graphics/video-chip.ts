export type VideoChip = Record<never, never>;
