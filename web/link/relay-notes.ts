import { mergeNotes, type RelayNote } from "../../worker/base/protocol/sessions.ts";

/** Keeps what a relay knows of a room's callers, to give it back when the relay has restarted. */
export class RelayNotes {
  readonly #name: string;
  #all: RelayNote[];

  constructor(socket: URL) {
    this.#name = `romtab.notes ${socket.host}${socket.pathname}`;
    this.#all = JSON.parse(localStorage.getItem(this.#name) ?? "[]");
  }

  get all(): RelayNote[] {
    return this.#all;
  }

  add(notes: RelayNote[]): void {
    this.#all = mergeNotes(this.#all, notes);
    try {
      localStorage.setItem(this.#name, JSON.stringify(this.#all));
    } catch {
      // If the disk is full, the notes are kept in memory until the page closes.
    }
  }
}
