import { CallError, messageOf } from "../errors.ts";
import type { Outcome } from "../protocol/wire.ts";
import type { Answer } from "./declare.ts";

export function success({ images = [], ...value }: Answer): Outcome {
  // MessagePack would turn a field that is undefined into null.
  return { ok: true, value: JSON.parse(JSON.stringify(value)), images };
}

export function failure(error: unknown): Outcome {
  if (!(error instanceof CallError)) return { ok: false, error: messageOf(error), status: 500 };
  const { message, status, details } = error;
  return { ok: false, error: message, status, ...(details && { details }) };
}

export function answerOf(outcome: Outcome): Answer {
  if (!outcome.ok) throw new CallError(outcome.error, outcome.status, outcome.details);
  return { ...outcome.value, images: outcome.images };
}
