import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { NoteStore } from "./note-store.ts";
import { SessionlessClients } from "./sessionless.ts";

afterEach(() => vi.useRealTimers());

/** Look-alike clients of a relay that can be restarted. `loaders` says which client loaded each session's machine. */
function lookAlikes() {
  const notes = new NoteStore(() => {});
  const loaders = new Map();
  let clients = new SessionlessClients(notes);
  clients.restore();
  const identify = async (request) => {
    const sender = clients.identify("key", "twin", request);
    await vi.advanceTimersByTimeAsync(request.state ? 0 : 250);
    return sender;
  };
  const assignment = (sender) =>
    clients.assign(sender, "console", {
      hasMachine: (session) => loaders.has(session),
      isNamed: () => false,
    });
  return {
    loaders,
    assignment,
    identify,
    identifyAtOnce: (number) => clients.identify("key", "twin", { number, isFirst: false }),
    restart() {
      clients = new SessionlessClients(notes);
      clients.restore();
    },
  };
}

test("however look-alike clients take turns, none is given the session in which another loaded a game", async () => {
  vi.useFakeTimers();
  const action = fc.tuple(fc.nat(2), fc.constantFrom("list", "load", "step", "step", "step", "restart"));
  let reached = 0;
  await fc.assert(
    fc.asyncProperty(
      fc.array(action, { maxLength: 60, size: "max" }),
      fc.boolean(),
      async (actions, isNumbered) => {
        const { loaders, identify, assignment, restart } = lookAlikes();
        const next = [];
        for (const [client, kind] of actions) {
          if (next[client] === undefined) await identify({ number: undefined, isFirst: true });
          next[client] ??= 0;
          if (kind === "restart") restart();
          const call = kind === "load" || kind === "step" ? "unnamed" : undefined;
          let sender;
          do {
            const number = isNumbered ? next[client]++ : undefined;
            sender = await identify({ number, isFirst: false, call, state: sender?.retryWith });
          } while (sender.retryWith);
          if (!call) continue;
          const { session, leave } = assignment(sender);
          expect(loaders.get(session) ?? client).toBe(client);
          if (loaders.has(session)) reached++;
          if (kind === "load") loaders.set(session, client);
          leave(kind === "load" ? "yes" : "no");
        }
      },
    ),
    { numRuns: 150, seed: 1 },
  );
  expect(reached).toBeGreaterThan(100);
});

test("a request that overtakes its client's last is not taken for another client's", async () => {
  vi.useFakeTimers();
  const { loaders, identify, identifyAtOnce, assignment } = lookAlikes();
  for (const [client, numbers] of [[0, 1], [0]].entries()) {
    let sender;
    for (const number of numbers) sender = await identify({ number, isFirst: false });
    loaders.set(assignment(sender).session, client);
  }
  const [early, late] = await Promise.all([identifyAtOnce(2), identifyAtOnce(1)]);
  expect(assignment(early).candidates).toHaveLength(2);
  expect(loaders.get(assignment(late).session)).not.toBe(0);
});
