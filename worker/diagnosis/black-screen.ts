export type BlackScreen = Record<never, never>;
