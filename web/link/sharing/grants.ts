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
  /** The controller ports that a player may use. */
  ports: number[];
  /** The link's guests see no call from before this time. */
  madeAt: number;
  expiresAt: number | null;
}

interface Stored {
  /** Each relay has its own secret, so that one relay cannot pose as this tab to another. */
  secrets: Record<string, string>;
  /** The hosted relay to share through, or an empty string for the page's own. */
  relay: string;
  grants: Grant[];
}

/** The share links that this library has made. No relay stores them. */
export class Grants {
  readonly stored;

  static async open(): Promise<Grants> {
    const stored = ((await settings.get(SETTING))?.value as Stored | undefined) ?? {
      secrets: {},
      relay: "",
      grants: [],
    };
    // A link that was stored without `madeAt` is taken to be made now, so that it reveals no earlier calls.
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

  /** Changes the relay and revokes every link, because a link holds its relay's address. */
  moveTo(relay: string): Promise<void> {
    return this.#change(() => ({ relay, grants: [] }));
  }

  /** Keeps existing links on their relay when the page is about to be pointed at another. */
  stayOn(relay: string): Promise<void> {
    return this.#change(({ grants }) => (grants.length > 0 ? { relay } : {}));
  }

  /** Changes memory before storage, because a revoked link must stop working even if the disk is full. */
  #change(change: (stored: Stored) => Partial<Stored>): Promise<void> {
    const value = { ...this.stored.peek(), ...change(this.stored.peek()) };
    this.stored.value = value;
    return Batch.of((batch) => settings.put(batch, [SETTING], { value }));
  }
}
