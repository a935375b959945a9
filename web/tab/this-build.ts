import crc32 from "crc-32";
import { BUILD_META, type PlaytestBuild } from "../../worker/base/protocol/playtest-build.ts";
import { siteUrl } from "../link/address.ts";

export function buildOf(page: Document): PlaytestBuild | undefined {
  const meta = page.querySelector<HTMLMetaElement>(`meta[name="${BUILD_META}"]`);
  return meta ? JSON.parse(meta.content) : undefined;
}

/** The playtest build that this page was packed with. It is undefined on the ordinary page. */
export const thisBuild = buildOf(document);

/** The builds on one host share its storage, so each address has a machine of its own. */
export const buildMachine = thisBuild && `build-${(crc32.str(siteUrl.pathname) >>> 0).toString(36)}`;
