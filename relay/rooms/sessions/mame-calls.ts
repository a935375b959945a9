import { keepNewest } from "../../../worker/base/bounded-map.ts";
import { CallError, unknownName } from "../../../worker/base/errors.ts";
import type { Catalog } from "../../../worker/base/protocol/catalog.ts";
import type { Outcome } from "../../../worker/base/protocol/wire.ts";
import type { CallRequest } from "./request.ts";
import type { Sender, SessionlessClients } from "./sessionless.ts";

const LAUNCH = "mame_launch";
const STOP = "mame_session_stop";
const REMEMBERED = 100;

/** Adds a `machine` argument to the live tools, because a client with no session may have to name its MAME. */
export function withMameNames(catalog: Catalog): Catalog {
  const machine = { type: "string", description: `As ${LAUNCH} gave it` };
  const tools = catalog.tools.map((tool) => {
    const { category, inputSchema } = tool;
    if (category !== "live") return tool;
    return { ...tool, inputSchema: { ...inputSchema, properties: { ...inputSchema.properties, machine } } };
  });
  return { ...catalog, tools };
}

/** Routes a sessionless client's calls to its own live MAME, which is named after the session that it runs in. */
export class MameCalls {
  /** The system of each MAME that such a client has launched and not stopped. */
  readonly #launched = new Map<string, string>();

  constructor(private readonly clients: SessionlessClients) {}

  async call(
    request: CallRequest,
    sender: Sender,
    run: (request: CallRequest) => Promise<Outcome>,
    needsMachine: boolean,
  ): Promise<Outcome> {
    const { tool, caller } = request;
    const { machine, ...args } = request.args;
    const runIn = async (session: string): Promise<Outcome> => {
      const outcome = await run({ ...request, args, caller: { ...caller, session } });
      if (outcome.ok && tool === STOP) this.#launched.delete(session);
      if (!outcome.ok || tool !== LAUNCH) return outcome;
      this.#launched.set(session, String(args.system ?? outcome.value.gamename));
      keepNewest(this.#launched, REMEMBERED);
      return { ...outcome, value: { ...outcome.value, machine: session } };
    };
    if (machine !== undefined && machine !== null) {
      if (this.#launched.has(String(machine))) return runIn(String(machine));
      throw unknownName("live MAME", String(machine), [...this.#launched.keys()], 404);
    }
    const hasMachine = (session: string) => this.#launched.has(session);
    const { session, candidates, leave } = this.clients.assign(sender, "mame", {
      hasMachine,
      isNamed: () => false,
    });
    try {
      if (candidates.length === 0 || tool === LAUNCH || !needsMachine) return await runIn(session);
      const listed = candidates.filter(hasMachine).map((name) => `${name} (${this.#launched.get(name)})`);
      throw new CallError(
        `Several clients look alike to this relay, so it cannot tell which live MAME is yours. In each call, give "machine" as ${LAUNCH} gave it. Running: ${listed.join(", ") || "none yet"}.`,
        409,
      );
    } finally {
      leave(hasMachine(session) ? "yes" : "no");
    }
  }
}
