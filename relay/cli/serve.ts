import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { leaveCheckout } from "../local/files/start-folder.ts";
import { type RunningRelay, startRelay } from "../local/start.ts";
import { version } from "../rooms/version.ts";
import { exitCleanly } from "./lifetime.ts";
import type { Options } from "./options.ts";
import { servePublic } from "./serve-public.ts";

/** A tab that was open before a restart reconnects within this time, so no second tab is opened. */
const RECONNECT_MS = 1200;

function banner({ addressOf, remoteUrls, token }: RunningRelay, publicUrl: URL | undefined): string {
  const rows = [
    ["Page", addressOf("/")],
    ["MCP", addressOf("/mcp")],
    ["Tools", addressOf("/documentation")],
    ["Live feed", addressOf("/livestream")],
    ["Files", `${process.cwd()} (for a client with no MCP roots)`],
    ...remoteUrls.map((remote) => ["Network", `${remote}/mcp`]),
    ...(publicUrl ? [["Links", publicUrl.href]] : []),
    ...(publicUrl || remoteUrls.length > 0
      ? [["Token", `${token} (send "Authorization: Bearer <token>")`]]
      : []),
  ];
  return [`romtab ${version}`, ...rows.map(([label = "", value]) => `  ${label.padEnd(11)}${value}`)].join(
    "\n",
  );
}

export async function run(options: Options): Promise<void> {
  if (options.flags.public) return servePublic(options);
  const profile = options.flags.profile && resolve(options.flags.profile);
  leaveCheckout(options.dist);
  const relay = await startRelay({ ...options, flags: { ...options.flags, profile } });
  exitCleanly(relay.close);
  console.log(banner(relay, options.publicUrl));
  await sleep(RECONNECT_MS);
  await relay.openPage();
}
