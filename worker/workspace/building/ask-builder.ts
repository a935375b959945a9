import { CallError } from "../../base/errors.ts";
import {
  type BuilderAccess,
  type BuilderAnswers,
  type BuilderRequest,
  NO_BUILDER,
} from "../../base/protocol/builder.ts";

export async function askBuilder<Request extends BuilderRequest>(
  { builder }: { builder?: BuilderAccess },
  request: Request,
): Promise<BuilderAnswers[Request["op"]]> {
  const reply = (await builder?.(request)) ?? NO_BUILDER;
  if (!reply.ok) throw new CallError(reply.error, reply.status);
  return reply.value as BuilderAnswers[Request["op"]];
}
