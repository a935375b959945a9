import type { VideoChip } from "../../graphics/video-chip.ts";

export const video = { romFormat: "snes4" } as VideoChip;
