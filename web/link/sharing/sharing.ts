import { computed, effect, signal, untracked } from "@preact/signals";
import { success } from "../../../worker/base/calls/outcome.ts";
import { roomIdOf } from "../../../worker/base/protocol/guests.ts";
import type { Outcome } from "../../../worker/base/protocol/wire.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { relayUrl, socketUrl } from "../address.ts";
import { callFromRelay } from "../addressed-call.ts";
import type { Feed } from "../feed/feed.ts";
import { type LinkHandlers, RelayLink } from "../relay-link.ts";
import type { Grant, Grants } from "./grants.ts";
import { Guests } from "./guests.ts";

const EXPIRY_CHECK_MS = 1000;
const MAX_LISTED = 100;
/** The session of an agent link ends in its grant's id. */
const LINK_SESSION = / via ([\w-]{6})$/;
const INVALID_LINK = "This link is not valid: it has expired or been revoked. Ask its owner for a new one.";
const NO_PATHS = 'Paths are for the relay\'s owner alone. Send the file as "base64", or leave "path" out.';

const forbidden = (error: string) => ({ ok: false, status: 403, error }) as const;

/** The tab's shared room: open while there is any link, and reached through a socket of its own. */
export class Sharing {
  readonly link = signal<RelayLink | undefined>(undefined);
  readonly guests: Guests;
  /** The sessions that have come through agent links, and each one's grant. */
  readonly agents = signal(new Map<string, string>());
  readonly relay = computed(() => this.grants.stored.value.relay || relayUrl.value.href);
  readonly #secret = computed(() =>
    this.grants.all.length > 0 ? this.grants.stored.value.secrets[this.relay.value] : undefined,
  );
  /** Calls under way, and each one's grant. */
  readonly #calls = new Map<string, string>();
  readonly #stops: (() => void)[];

  constructor(
    readonly grants: Grants,
    private readonly workspace: Workspace,
    private readonly feed: Feed,
    storage: string,
  ) {
    this.guests = new Guests(
      grants,
      (guest, reply) => this.link.peek()?.send({ type: "toGuest", guest, reply }),
      workspace,
      feed,
    );
    const hasExpired = ({ token }: Grant) => !grants.find(token);
    const timer = setInterval(
      () => grants.all.some(hasExpired) && void grants.revoke(hasExpired),
      EXPIRY_CHECK_MS,
    );
    this.#stops = [
      () => clearInterval(timer),
      effect(() => {
        const valid = grants.all.map(({ id }) => id);
        untracked(() => this.#disconnectAllBut(valid));
      }),
      effect(() => {
        const secret = this.#secret.value;
        const link = secret === undefined ? undefined : this.#connect(storage, secret);
        this.link.value = link;
        return () => link?.close();
      }),
    ];
  }

  /** `base` is one of the relay's addresses. A guest's token is in the fragment, which no server or Referer sees. */
  urlOf({ role, token }: Grant, base: string): string {
    const room = roomIdOf(this.#secret.value ?? "");
    return new URL(
      role === "agent" ? `r/${room}/${token}/mcp` : `./#live=${room}.${token}`,
      base.replace(/\/?(\?.*)?$/, "/"),
    ).href;
  }

  stop(): void {
    for (const stop of this.#stops) stop();
    this.guests.clear();
  }

  #connect(storage: string, secret: string): RelayLink {
    const url = socketUrl(new URL(this.relay.value), `/r/${roomIdOf(secret)}/tab`);
    return new RelayLink(url, { storage, secret }, this.#handlers());
  }

  #disconnectAllBut(valid: string[]): void {
    this.link.value?.send({ type: "revoked" });
    this.guests.dismissAllBut(valid);
    for (const [call, grant] of this.#calls) if (!valid.includes(grant)) this.workspace.cancel(call);
    for (const [session, grant] of this.agents.value)
      if (!valid.includes(grant)) void this.#endSession(session);
    // After a reload, `agents` lacks the sessions that have not called since.
    void this.workspace.releaseButtonsOf((session) => {
      const grant = LINK_SESSION.exec(session)?.[1];
      return grant !== undefined && !valid.includes(grant);
    });
  }

  async #endSession(session: string): Promise<void> {
    this.agents.value = new Map([...this.agents.value].filter(([other]) => other !== session));
    await this.workspace.endSession(session);
    this.feed.sessionEnded(session);
  }

  /** Whatever the relay claims, a link's caller is an agent with no files, and cannot take another session's name. */
  #handlers(): LinkHandlers {
    const { workspace, feed } = this;
    const sessionOf = (session: string, token: string | undefined) => {
      const grant = this.grants.find(token);
      if (grant?.role !== "agent") return undefined;
      const name = `${session} via ${grant.id}`;
      if (!this.agents.value.has(name))
        this.agents.value = new Map([...this.agents.value].slice(-MAX_LISTED)).set(name, grant.id);
      return name;
    };
    const noFiles = async () => forbidden(NO_PATHS);
    return {
      call: async (asked, { progress }): Promise<Outcome> => {
        const session = sessionOf(asked.session, asked.token);
        if (session === undefined) return forbidden(INVALID_LINK);
        const call = { ...asked, id: `link ${asked.id}`, session, role: "agent" } as const;
        this.#calls.set(call.id, this.agents.value.get(session) as string);
        const outcome = await feed.follow(call, callFromRelay(workspace, call, { progress, file: noFiles }));
        this.#calls.delete(call.id);
        return this.grants.find(asked.token) ? outcome : forbidden(INVALID_LINK);
      },
      cancel: (id) => workspace.cancel(`link ${id}`),
      vouch: (token) => (this.grants.find(token)?.role === "agent" ? success({}) : forbidden(INVALID_LINK)),
      sessionOpened(session, client, token) {
        const name = sessionOf(session, token);
        if (name) feed.sessionOpened(name, client);
      },
      sessionEnded: async (session, token) => {
        const name = sessionOf(session, token);
        if (name) await this.#endSession(name);
      },
      guest: (guest, request) => this.guests.receive(guest, request),
      lost: () => this.guests.clear(),
    };
  }
}
