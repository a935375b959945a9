import { unknownName } from "../calls/errors.ts";
import { nes } from "./nes/index.ts";
import type { Platform } from "./platform.ts";

export const platforms: Platform[] = [nes];

export function platformById(id: string): Platform {
  const platform = platforms.find((candidate) => candidate.id === id.toLowerCase());
  if (platform) return platform;
  throw unknownName(
    "platform",
    id,
    platforms.map((known) => known.id),
  );
}
