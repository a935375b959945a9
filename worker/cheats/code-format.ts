export type CodeFormats = Record<never, never>;
