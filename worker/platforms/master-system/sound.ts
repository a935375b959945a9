import type { SoundChip } from "../../audio/sound-chip.ts";

export const sound: SoundChip = {};
