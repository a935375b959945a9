import { parseArgs } from "node:util";
import { CallError, quote, unknownName } from "../../worker/base/errors.ts";
import { limits } from "../../worker/base/limits.ts";
import { FLAGS } from "./flags.ts";

const DEFAULT_PORT = 7331;
const HIGHEST_PORT = 65535;

export type Options = ReturnType<typeof parseOptions>;

export function wholeNumber(
  text: string,
  source: string,
  least: number,
  most = Number.MAX_SAFE_INTEGER,
): number {
  const value = /^\d+$/.test(text.trim()) ? Number(text) : Number.NaN;
  if (value >= least && value <= most) return value;
  const range = most === Number.MAX_SAFE_INTEGER ? `of ${least} or more` : `from ${least} to ${most}`;
  throw new CallError(`${source} is ${quote(text)}. Give a whole number ${range}.`);
}

function originOf(text: string, flag: string): string {
  if (URL.canParse(text) && /^https?:$/.test(new URL(text).protocol)) return new URL(text).origin;
  throw new CallError(`${flag} is ${quote(text)}. Give a URL such as https://example.org.`);
}

export function parseOptions(args: string[], env: NodeJS.ProcessEnv, dist: URL) {
  for (const token of parseArgs({ args, options: FLAGS, strict: false, tokens: true }).tokens) {
    if (token.kind !== "option" || Object.hasOwn(FLAGS, token.name)) continue;
    throw unknownName(
      "flag",
      token.rawName,
      Object.keys(FLAGS).map((name) => `--${name}`),
    );
  }
  const { values: flags, positionals } = parseArgs({ args, options: FLAGS, allowPositionals: true });
  const [command = "serve", ...operands] = positionals;
  const port = flags.port ?? (env.PORT || undefined);
  const idle = env.ROMDEV_SESSION_IDLE_MS;
  return {
    command,
    operands,
    flags,
    dist,
    port:
      port === undefined
        ? DEFAULT_PORT
        : wholeNumber(port, flags.port === undefined ? "PORT" : "--port", 0, HIGHEST_PORT),
    host: flags.host ?? (env.HOST || undefined),
    token: flags.token ?? (env.ROMTAB_TOKEN || undefined),
    allowedOrigins: (flags["allow-origin"] ?? []).map((text) => originOf(text, "--allow-origin")),
    publicUrl:
      flags["public-url"] === undefined ? undefined : new URL(originOf(flags["public-url"], "--public-url")),
    idleMs: idle ? wholeNumber(idle, "ROMDEV_SESSION_IDLE_MS", 1) : limits.idleMs,
  };
}
