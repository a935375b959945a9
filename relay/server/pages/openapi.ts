import type { Catalog } from "../../../worker/base/protocol/catalog.ts";
import { version } from "../../rooms/version.ts";
import { SESSION_HEADER } from "../http/identity.ts";

const text = { type: "string" };

const components = {
  schemas: {
    Result: {
      type: "object",
      additionalProperties: true,
      properties: {
        images: { type: "array", items: { type: "object", properties: { mimeType: text, base64: text } } },
      },
    },
    Failure: { type: "object", required: ["error"], properties: { error: text } },
  },
  parameters: {
    session: {
      name: SESSION_HEADER,
      in: "header",
      schema: text,
      description: "Any text. Callers with none share one session.",
    },
    key: {
      name: "Idempotency-Key",
      in: "header",
      schema: text,
      description: "A call that repeats this gets the first one's result.",
    },
  },
};

function response(description: string, schema: string): object {
  return {
    description,
    content: { "application/json": { schema: { $ref: `#/components/schemas/${schema}` } } },
  };
}

export function openApi({ guide, tools }: Catalog, base: string): object {
  const paths = tools.map(({ name, description, inputSchema, example }) => {
    const post = {
      operationId: name,
      description,
      parameters: Object.keys(components.parameters).map((parameter) => ({
        $ref: `#/components/parameters/${parameter}`,
      })),
      requestBody: { content: { "application/json": { schema: inputSchema, example } } },
      responses: {
        200: response("The result", "Result"),
        default: response("The cause and the fix", "Failure"),
      },
    };
    return [`/tool/${name}`, { post }];
  });
  return {
    openapi: "3.1.0",
    info: { title: "romtab", version, description: guide },
    servers: [{ url: base }],
    paths: Object.fromEntries(paths),
    components,
  };
}
