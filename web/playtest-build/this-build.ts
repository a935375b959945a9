import { BUILD_META, type PlaytestBuild } from "./build-info.ts";

/** Undefined on the ordinary page. */
export const thisBuild: PlaytestBuild | undefined =
  JSON.parse(document.querySelector<HTMLMetaElement>(`meta[name="${BUILD_META}"]`)?.content ?? "null") ??
  undefined;
