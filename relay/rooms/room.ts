import { nanoid } from "nanoid";
import type { FileAccess } from "../../worker/base/calls/files.ts";
import { failure } from "../../worker/base/calls/outcome.ts";
import { CallError } from "../../worker/base/errors.ts";
import type { ArcadeCommand, ArcadeNews } from "../../worker/base/protocol/arcade.ts";
import { type BuilderReply, type BuilderRequest, NO_BUILDER } from "../../worker/base/protocol/builder.ts";
import { loadedRoms } from "../../worker/base/protocol/file-requests.ts";
import type {
  Call,
  FileReply,
  LoadedRoms,
  Outcome,
  RelayMessage,
  TabMessage,
} from "../../worker/base/protocol/wire.ts";
import type { CallHooks } from "./call.ts";
import { version } from "./version.ts";

/** After a tab leaves, the room is reserved for the same browser this long, so that a reload does not lose it. */
const RESERVED_MS = 3000;
/** A call that a tab had already taken waits this long for it to come back. */
const RETURN_MS = 20_000;
/** A write waits this long to hear which ROMs are loaded. */
const LIST_ROMS_MS = 20_000;
const MAX_REMEMBERED = 200;

export interface Tab {
  send(message: RelayMessage): void;
  close(): void;
  mayUseFiles: boolean;
}

export interface RoomOptions {
  idleMs: number;
  /** How long a call waits for a tab. */
  waitMs: number;
  /** Tells a caller how to open a tab. */
  howToOpen(): string;
  onTabWanted?(): void;
  urls?(): string[];
  maxPending?: number;
  builds?: boolean;
  /** Calls `build` for the relay's own page, which could as well post to /tool. */
  callBuild?(session: string, args: Record<string, unknown>): Promise<Outcome>;
}

/** What the tab may ask the relay for during an owner's call, until that call is answered. */
export interface Privileges {
  files?: FileAccess | undefined;
  builder?: ((request: BuilderRequest, signal: AbortSignal) => Promise<BuilderReply>) | undefined;
}

interface Pending extends CallHooks, Privileges {
  message: RelayMessage & { type: "call" | "sessionEnded" | "vouch" | "listRoms" };
  /** Aborting this ends the compilers that are running for the call. */
  work?: AbortController | undefined;
  outcome: Promise<Outcome>;
  settle(outcome: Outcome): void;
  /** The storage id of the tab that was sent the call. Only that browser can tell whether the call was applied. */
  sentTo?: string;
  timer?: ReturnType<typeof setTimeout>;
}

/** One tab and the calls that are on their way to it. It holds nothing that must outlive the relay. */
export class Room {
  /** A listener for each process that runs live MAMEs, which takes the page's commands for them. */
  readonly arcades = new Set<(command: ArcadeCommand) => void>();
  #tab: Tab | undefined;
  #storage: string | undefined;
  #leftAt = 0;
  readonly #startedAt = Date.now();
  readonly #pending = new Map<string, Pending>();
  /** What happened to sessions while there was no tab to tell. */
  #news: RelayMessage[] = [];

  constructor(private readonly options: RoomOptions) {}

  get hasTab(): boolean {
    return this.#tab !== undefined;
  }

  call(call: Call, hooks: CallHooks & Privileges): Promise<Outcome> {
    return this.#pending.get(call.id)?.outcome ?? this.#request(call.id, { type: "call", call }, hooks);
  }

  isHeldBy(tab: Tab): boolean {
    return tab === this.#tab;
  }

  /** Sends the tab a message, and returns whether there was a tab. */
  tell(message: RelayMessage): boolean {
    this.#tab?.send(message);
    return this.hasTab;
  }

  vouch(token: string): Promise<Outcome> {
    const id = nanoid();
    return this.#request(id, { type: "vouch", id, token }, {});
  }

  /**
   * Asks the tab which ROMs are loaded. With no tab there are none, unless one left in mid-call and is about to return.
   */
  async loadedRoms(): Promise<LoadedRoms> {
    if (!this.#tab && ![...this.#pending.values()].some(({ sentTo }) => sentTo !== undefined))
      return { paths: [], sha1s: [] };
    const id = nanoid();
    const giveUp = () => this.#pending.get(id)?.settle(unanswered("The time ran out"));
    const timer = setTimeout(giveUp, LIST_ROMS_MS);
    const outcome = await this.#request(id, { type: "listRoms", id }, {});
    clearTimeout(timer);
    if (outcome.ok) return loadedRoms.parse(outcome.value);
    throw new CallError(
      "the tab did not say whether it is a loaded ROM. Reload the page, and call again",
      503,
    );
  }

  /** Resolves once the calls that are now under way have ended. */
  settled(): Promise<unknown> {
    return Promise.all([...this.#pending.values()].map(({ outcome }) => outcome));
  }

  openSession(session: string, client: string, token?: string): void {
    this.#announce({ type: "sessionOpened", session, client: client.slice(0, 100), token });
  }

  async endSession(session: string, token?: string): Promise<void> {
    for (const [id, { message }] of this.#pending)
      if (message.type === "call" && message.call.session === session && message.call.token === token)
        this.#cancel(id);
    const message = { type: "sessionEnded", id: nanoid(), session, token } as const;
    if (this.#tab) await this.#request(message.id, message, {});
    else this.#announce(message);
  }

  showArcade(news: ArcadeNews): void {
    if (news.kind === "client") this.openSession(news.session, news.name);
    // MAME's calls are as private as the owner's files, so a page without file access does not see them.
    else if (this.#tab?.mayUseFiles) this.#tab.send({ type: "arcade", news });
  }

  receive(tab: Tab, message: TabMessage): void {
    if (message.type === "hello") this.#greet(tab, message);
    else if (tab !== this.#tab) return;
    else if (message.type === "result") this.#pending.get(message.id)?.settle(message.outcome);
    else if (message.type === "progress") this.#pending.get(message.id)?.progress?.(message.progress);
    else if (message.type === "file") void this.#serveFile(tab, message);
    else if (message.type === "workshop") void this.#serveBuilder(tab, message);
    else if (message.type === "build") void this.#serveBuild(tab, message);
    else if (message.type === "arcade" && tab.mayUseFiles)
      for (const obey of this.arcades) obey(message.command);
  }

  leave(tab: Tab): void {
    if (tab !== this.#tab) return;
    this.#tab = undefined;
    this.#leftAt = Date.now();
    for (const obey of this.arcades) obey({ kind: "watch" });
    for (const pending of this.#pending.values()) this.#wait(pending);
  }

  #greet(tab: Tab, { storage, takeOver, isWaiting }: TabMessage & { type: "hello" }): void {
    // After a restart, the browser that had the room gets it back before one that was waiting for it.
    const freeSince = Math.max(this.#leftAt, isWaiting ? this.#startedAt : 0);
    const isHeld = this.#tab !== undefined || Date.now() - freeSince < RESERVED_MS;
    const refused = isHeld && storage !== this.#storage && !takeOver ? tab : this.#tab;
    if (refused !== tab) [this.#tab, this.#storage] = [tab, storage];
    refused?.send({ type: "refused" });
    refused?.close();
    if (refused === tab) return;
    const { idleMs, urls, builds = false } = this.options;
    tab.send({ type: "welcome", version, idleMs, urls: urls?.() ?? [], builds: builds && tab.mayUseFiles });
    for (const message of this.#news.splice(0)) tab.send(message);
    for (const pending of this.#pending.values()) this.#send(tab, pending);
  }

  #announce(message: RelayMessage): void {
    if (this.#tab) this.#tab.send(message);
    else this.#news = [...this.#news.slice(-MAX_REMEMBERED), message];
  }

  #request(id: string, message: Pending["message"], hooks: CallHooks & Privileges): Promise<Outcome> {
    const { maxPending = Number.POSITIVE_INFINITY } = this.options;
    if (this.#pending.size >= maxPending)
      return Promise.resolve(
        failure(
          new CallError(
            `This room has ${maxPending} calls under way, which is the most. Wait for some to end.`,
            429,
          ),
        ),
      );
    const cancel = () => this.#cancel(id);
    let resolve: (outcome: Outcome) => void;
    const pending: Pending = {
      ...hooks,
      message,
      outcome: new Promise((done) => {
        resolve = done;
      }),
      settle: (outcome) => {
        clearTimeout(pending.timer);
        pending.work?.abort();
        void pending.files?.({ op: "discard" });
        this.#pending.delete(id);
        hooks.signal?.removeEventListener("abort", cancel);
        resolve(outcome);
      },
    };
    this.#pending.set(id, pending);
    hooks.signal?.addEventListener("abort", cancel);
    if (this.#tab) this.#send(this.#tab, pending);
    else this.#wait(pending);
    return pending.outcome;
  }

  #send(tab: Tab, pending: Pending): void {
    const { message, sentTo } = pending;
    // A tab that is sent the call again will request its build again, so the earlier build is stopped.
    pending.work?.abort();
    pending.work = undefined;
    clearTimeout(pending.timer);
    if (sentTo !== undefined && sentTo !== this.#storage) {
      pending.settle(unanswered("Another browser took over"));
      return;
    }
    pending.sentTo = this.#storage;
    try {
      tab.send(
        message.type === "call" && sentTo !== undefined
          ? { ...message, call: { ...message.call, resend: true } }
          : message,
      );
    } catch {
      pending.settle(failure(new CallError("The arguments are nested too deeply.")));
    }
  }

  #wait(pending: Pending): void {
    const { waitMs, howToOpen, onTabWanted } = this.options;
    const isNew = pending.sentTo === undefined;
    const giveUp = () =>
      pending.settle(
        isNew
          ? failure(new CallError(`No romtab tab is open. ${howToOpen()}`, 503))
          : unanswered("The tab closed"),
      );
    pending.timer = setTimeout(giveUp, isNew ? waitMs : Math.max(waitMs, RETURN_MS));
    if (isNew) onTabWanted?.();
  }

  #cancel(id: string): void {
    const pending = this.#pending.get(id);
    if (pending) pending.work ??= new AbortController();
    pending?.work?.abort();
    if (this.#tab) this.#tab.send({ type: "cancel", id });
    else pending?.settle(failure(new CallError("The call was cancelled.", 409)));
  }

  async #serveFile(tab: Tab, { id, request, file }: TabMessage & { type: "file" }): Promise<void> {
    const files = tab.mayUseFiles ? this.#pending.get(id)?.files : undefined;
    const who = tab.mayUseFiles
      ? "Paths are for the relay's owner alone"
      : "A page from another origin gets no files";
    const refusal: FileReply = {
      ok: false,
      status: 403,
      error: `${who}. Send the file as "base64", or leave "path" out.`,
    };
    tab.send({ type: "fileReply", request, reply: (await files?.(file)) ?? refusal });
  }

  async #serveBuild(tab: Tab, { request, session, args }: TabMessage & { type: "build" }): Promise<void> {
    const outcome = tab.mayUseFiles ? await this.options.callBuild?.(session, args) : undefined;
    tab.send({ type: "buildReply", request, reply: outcome ?? NO_BUILDER });
  }

  async #serveBuilder(tab: Tab, { id, request, asked }: TabMessage & { type: "workshop" }): Promise<void> {
    const pending = tab.mayUseFiles ? this.#pending.get(id) : undefined;
    if (pending) pending.work ??= new AbortController();
    const reply = pending?.work && (await pending.builder?.(asked, pending.work.signal));
    tab.send({ type: "workshopReply", request, reply: reply ?? NO_BUILDER });
  }
}

function unanswered(why: string): Outcome {
  return failure(
    new CallError(
      `${why} before this call was answered. It was applied wholly or not at all: host op "status" gives the frame.`,
      503,
    ),
  );
}
