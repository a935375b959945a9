import { nanoid } from "nanoid";
import * as z from "zod";
import type { Caller } from "../call.ts";
import type { NoteStore } from "./note-store.ts";

/**
 * Ends the id of each session that is noted when it opens. Such an id with no note was opened under another browser.
 */
const NOTED = ".rt";
const ID_LENGTH = 21;
const KEPT_MACHINES = 16;

const place = z.object({
  /** The library in which the session last used a machine. */
  storage: z.string().optional(),
  /** Whether the session came from another browser, and has not yet named a machine with `HERE`. */
  isNewcomer: z.boolean(),
  /** The machines that the session loaded or joined, each as its library and its name. */
  machines: z.array(z.string()),
});

type Session = Pick<Caller, "session" | "token">;

export function newSessionId(prefix = ""): string {
  return `${prefix}${nanoid(ID_LENGTH - NOTED.length)}${NOTED}`;
}

const keyOf = ({ session, token }: Session) => `session ${token ?? ""} ${session}`;

/** Remembers in which browser each session has worked, and on which machines. */
export class SessionHistory {
  constructor(private readonly notes: NoteStore) {}

  open(session: Session): void {
    this.notes.set(keyOf(session), { isNewcomer: false, machines: [] });
  }

  isNewcomerTo(storage: string, session: Session): boolean {
    const known = this.#placeOf(session);
    if (!known) return session.session.endsWith(NOTED);
    return known.isNewcomer || (known.storage ?? storage) !== storage;
  }

  hasWorkedElsewhere(storage: string, session: Session): boolean {
    return (this.#placeOf(session)?.storage ?? storage) !== storage;
  }

  hasAnyMachine(session: Session): boolean {
    return (this.#placeOf(session)?.machines.length ?? 0) > 0;
  }

  hasMachine(session: Session, storage: string, machine: unknown): boolean {
    return this.#placeOf(session)?.machines.includes(`${storage} ${machine}`) ?? false;
  }

  record(
    session: Session,
    storage: string,
    { isNewcomer, took }: { isNewcomer: boolean; took?: string | undefined },
  ): void {
    const machines = new Set(this.#placeOf(session)?.machines);
    if (took !== undefined) machines.add(`${storage} ${took}`);
    this.notes.set(keyOf(session), { storage, isNewcomer, machines: [...machines].slice(-KEPT_MACHINES) });
  }

  #placeOf(session: Session): z.infer<typeof place> | undefined {
    return this.notes.get(keyOf(session), place);
  }
}
