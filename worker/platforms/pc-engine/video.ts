import type { VideoChip } from "../../graphics/video-chip.ts";

export const video = { romFormat: "pce" } as VideoChip;
