import type { Context } from "hono";
import { CallError } from "../../../worker/base/errors.ts";
import { ANONYMOUS_SESSION, PERSON_SESSION } from "../../../worker/base/protocol/wire.ts";
import type { Caller } from "../../rooms/call.ts";
import type { RelayEnv } from "./env.ts";

export const SESSION_HEADER = "Mcp-Session-Id";
/** This header holds the percent-encoded directory in which the owner's relative paths start. */
export const DIRECTORY_HEADER = "Romtab-Directory";
/** This key in `_meta` does for MCP what `Idempotency-Key` does on `/tool`: a repeat gets the first call's result. */
export const CALL_ID_META = "romtab/callId";

const MAX_SESSION_LENGTH = 1024;

export function identify(c: Context<RelayEnv>): Caller {
  const id = c.req.header(SESSION_HEADER)?.slice(0, MAX_SESSION_LENGTH) || ANONYMOUS_SESSION;
  const session = id === PERSON_SESSION ? `${id} (agent)` : id;
  const directory = c.req.header(DIRECTORY_HEADER);
  try {
    return {
      session,
      role: c.var.role,
      token: c.var.token,
      directory: directory && decodeURIComponent(directory),
    };
  } catch {
    throw new CallError(`The ${DIRECTORY_HEADER} header must be percent-encoded.`);
  }
}
