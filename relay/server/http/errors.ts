import type { Context, MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { CallError, messageOf } from "../../../worker/base/errors.ts";
import { megabytes } from "../../../worker/base/limits.ts";

const SERVER_ERROR = -32000;

export function jsonRpcError(
  c: Context,
  status: ContentfulStatusCode,
  message: string,
  code = SERVER_ERROR,
): Response {
  return c.json({ jsonrpc: "2.0", id: null, error: { code, message } }, status);
}

export function explainError(error: Error, c: Context): Response {
  const status = error instanceof CallError ? error.status : 500;
  return /\/mcp\/?$/.test(c.req.path)
    ? jsonRpcError(c, status, messageOf(error))
    : c.json({ error: messageOf(error) }, status);
}

export function limitBody(maxSize: number): MiddlewareHandler {
  return bodyLimit({
    maxSize,
    onError(c) {
      const advice = c.get("role") === "owner" ? ' Give a large file by "path".' : "";
      throw new CallError(`A request can be ${megabytes(maxSize)} at most.${advice}`, 413);
    },
  });
}
