import type { VideoChip } from "../../graphics/video-chip.ts";

export const video = { romFormat: "gb" } as VideoChip;
