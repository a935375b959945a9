import { type Context, Hono } from "hono";
import type { RelayEnv } from "../http/env.ts";
import { documentation } from "./documentation.ts";
import { openApi } from "./openapi.ts";
import { skill } from "./skill.ts";

function baseOf(c: Context): string {
  const base = new URL(".", c.req.url);
  if (c.req.header("X-Forwarded-Proto") === "https") base.protocol = "https:";
  return base.href.replace(/\/$/, "");
}

/** Serves the catalog to people, to HTTP tooling and to agents that have a shell but no MCP. */
export function referencePages(): Hono<RelayEnv> {
  return new Hono<RelayEnv>()
    .get("/documentation", (c) => c.html(documentation(c.var.dispatcher.catalog)))
    .get("/openapi.json", (c) => c.json(openApi(c.var.dispatcher.catalog, baseOf(c))))
    .get("/romdev-skill.md", (c) =>
      c.body(skill(c.var.dispatcher.catalog, baseOf(c), c.var.neededToken !== undefined), 200, {
        "Content-Type": "text/markdown; charset=utf-8",
      }),
    );
}
