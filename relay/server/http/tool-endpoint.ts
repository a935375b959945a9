import { base64 } from "@scure/base";
import { Hono } from "hono";
import { CallError, messageOf } from "../../../worker/base/errors.ts";
import type { RelayEnv } from "./env.ts";
import { identify } from "./identity.ts";

function parseArguments(text: string): Record<string, unknown> {
  let args: unknown;
  try {
    args = JSON.parse(text.trim() || "{}");
  } catch (error) {
    throw new CallError(`The body is not JSON: ${messageOf(error)}`);
  }
  if (typeof args === "object" && args !== null && !Array.isArray(args))
    return args as Record<string, unknown>;
  throw new CallError('The body must be a JSON object of arguments, such as {"op": "status"}.');
}

/** `POST /tool/:name`, for callers with no MCP client. */
export function toolEndpoint(): Hono<RelayEnv> {
  return new Hono<RelayEnv>()
    .post("/:name", async (c) => {
      const key = c.req.header("Idempotency-Key");
      const request = {
        tool: c.req.param("name"),
        args: parseArguments(await c.req.text()),
        caller: identify(c),
        key,
      };
      // A caller with a key can ask again for the result, so hanging up does not cancel its call.
      const outcome = await c.var.dispatcher.call(request, {
        signal: key === undefined ? c.req.raw.signal : undefined,
      });
      if (!outcome.ok)
        return c.json({ error: outcome.error, type: outcome.type, ...outcome.details }, outcome.status);
      const images = outcome.images.map(({ mimeType, bytes }) => ({
        mimeType,
        base64: base64.encode(bytes),
      }));
      return c.json(images.length > 0 ? { ...outcome.value, images } : outcome.value);
    })
    .all("/:name", (c) =>
      c.json({ error: "A tool is called with POST, and its arguments as a JSON body." }, 405, {
        Allow: "POST",
      }),
    );
}
