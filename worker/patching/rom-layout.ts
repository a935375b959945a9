export type RomLayout = Record<never, never>;
