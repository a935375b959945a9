/** The entries of `launch.json`. The manifest in `vscode/` describes the same fields to the editor. */
import * as z from "zod";
import { CallError } from "../../../worker/base/errors.ts";

const common = {
  cwd: z.string().optional(),
  machine: z.string().optional(),
  port: z.int().min(0).max(65535).optional(),
  headless: z.boolean().optional(),
};

export const launchConfig = z.object({
  ...common,
  program: z.string().optional(),
  build: z.string().optional(),
  symbols: z.string().optional(),
  stopOnEntry: z.boolean().default(false),
});

export const attachConfig = z.object(common);

export type LaunchConfig = z.infer<typeof launchConfig>;
export type AttachConfig = z.infer<typeof attachConfig>;

/** Editors add fields of their own, so unknown ones are allowed. */
export function parseConfig<Config>(schema: z.ZodType<Config>, given: unknown): Config {
  const parsed = schema.safeParse(given ?? {});
  if (parsed.success) return parsed.data;
  throw new CallError(`The launch configuration is not valid.\n${z.prettifyError(parsed.error)}`);
}
