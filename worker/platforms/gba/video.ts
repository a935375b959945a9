import type { VideoChip } from "../../graphics/video-chip.ts";

export const video = { romFormat: "gba4" } as VideoChip;
