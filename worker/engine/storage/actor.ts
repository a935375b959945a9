import { CallError } from "../../base/errors.ts";
import { PERSON_SESSION, type Role } from "../../base/protocol/wire.ts";

/** Whoever makes a call. The role `agent` is that of a shared link. */
export interface Actor {
  session: string;
  role: Role;
}

export function mayRemove({ session, role }: Actor, maker: string | undefined): boolean {
  return role === "owner" || maker === session;
}

/** `what` begins the error's sentence. */
export function requireOwn(actor: Actor, maker: string | undefined, what: string): void {
  if (mayRemove(actor, maker)) return;
  throw new CallError(
    `${what} is someone else's, and a link cannot remove or replace what others made. Use another name, or a machine of your own.`,
    403,
  );
}

/** A session's id works as a password, so results never give another's. */
export function describeMaker(maker: string, session: string): "you" | "the person" | "another session" {
  if (maker === session) return "you";
  return maker === PERSON_SESSION ? "the person" : "another session";
}
