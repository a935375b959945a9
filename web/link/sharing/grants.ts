import { signal } from "@preact/signals";
import { nanoid } from "nanoid";
import { Batch } from "../../../worker/engine/storage/database.ts";
import { settings } from "../../../worker/engine/storage/records.ts";

const SETTING = "sharing";
const TOKEN_LENGTH = 24;
const SECRET_LENGTH = 32;

export interface Grant {
  id: string;
  role: "viewer" | "player" | "agent";
  token: string;
  /** Those that a player may press. */
  ports: number[];
  /** Its guests see no call from before this. */
  madeAt: number;
  expiresAt: number | null;
}

interface Stored {
  /** One for each relay, so that one relay cannot pose as this tab to another. */
  secrets: Record<string, string>;
  /** A hosted relay to share through. Empty for the page's own. */
  relay: string;
  grants: Grant[];
}

/** The links that this library has made. They are here and nowhere else. */
export class Grants {
  readonly stored;

  static async open(): Promise<Grants> {
    const stored = ((await settings.get(SETTING))?.value as Stored | undefined) ?? {
      secrets: {},
      relay: "",
      grants: [],
    };
    // A link that was stored without the time of its making is at least as old as this.
    const grants = stored.grants.map((grant) => ({ ...grant, madeAt: grant.madeAt ?? Date.now() }));
    return new Grants({ ...stored, grants });
  }

  private constructor(stored: Stored) {
    this.stored = signal(stored);
  }

  get all(): Grant[] {
    return this.stored.value.grants;
  }

  find(token: string | undefined): Grant | undefined {
    return this.stored
      .peek()
      .grants.find(
        (grant) => grant.token === token && (grant.expiresAt ?? Number.POSITIVE_INFINITY) > Date.now(),
      );
  }

  add(relay: string, grant: Omit<Grant, "id" | "token" | "madeAt">): Promise<void> {
    return this.#change(({ grants, secrets }) => ({
      secrets: { [relay]: nanoid(SECRET_LENGTH), ...secrets },
      grants: [...grants, { ...grant, id: nanoid(6), token: nanoid(TOKEN_LENGTH), madeAt: Date.now() }],
    }));
  }

  revoke(isRevoked: (grant: Grant) => boolean): Promise<void> {
    return this.#change(({ grants }) => ({ grants: grants.filter((grant) => !isRevoked(grant)) }));
  }

  /** Links name their relay, so those that were made stop working. */
  moveTo(relay: string): Promise<void> {
    return this.#change(() => ({ relay, grants: [] }));
  }

  /** Keeps the links on the relay that they name, though the page's own is about to change. */
  stayOn(relay: string): Promise<void> {
    return this.#change(({ grants }) => (grants.length > 0 ? { relay } : {}));
  }

  /** In memory first: a revoked link must stop working even if the disk is full. */
  #change(change: (stored: Stored) => Partial<Stored>): Promise<void> {
    const value = { ...this.stored.peek(), ...change(this.stored.peek()) };
    this.stored.value = value;
    return Batch.of((batch) => settings.put(batch, [SETTING], { value }));
  }
}
