/** The kinds of event, from the one that is drawn lowest, each with its colour as 0xRRGGBB. */
export const EVENT_COLOURS = { interrupt: 0x4ade91, dma: 0xff5fd2, read: 0x56b4e9, write: 0xffd23f } as const;

export type EventKind = keyof typeof EVENT_COLOURS;
