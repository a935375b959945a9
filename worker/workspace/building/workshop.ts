import { CallError } from "../../base/errors.ts";
import {
  NO_WORKSHOP,
  type WorkshopAccess,
  type WorkshopAnswers,
  type WorkshopRequest,
} from "../../base/protocol/workshop.ts";

export async function ask<Request extends WorkshopRequest>(
  { workshop }: { workshop?: WorkshopAccess | undefined },
  request: Request,
): Promise<WorkshopAnswers[Request["op"]]> {
  const reply = (await workshop?.(request)) ?? NO_WORKSHOP;
  if (!reply.ok) throw new CallError(reply.error, reply.status);
  return reply.value as WorkshopAnswers[Request["op"]];
}
