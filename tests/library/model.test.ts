/**
 * A person and two agents, one of them through a link, do things at random. Afterwards every save, state, mark and run
 * that any of them made must still be reachable through the tools. `MODEL_SEEDS=1-50` tries more seeds.
 */
import fc from "fast-check";
import { expect, test } from "vitest";
import { currentSaves, plays, states } from "../../worker/engine/storage/records.ts";
import { demoRom } from "../support/demo.ts";
import { probeRom, rebuiltProbe } from "../support/roms.ts";
import { isFull } from "../support/tier.ts";
import { peek, useWorkspace } from "../support/workspace.ts";
import { hexOf, historyOf, recover, savedValues, saveInGame } from "./support.ts";

const STEPS = isFull || process.env.MODEL_SEEDS ? 150 : 60;
const [FIRST_SEED, LAST_SEED] = (process.env.MODEL_SEEDS ?? (isFull ? "1-10" : "1-1")).split("-").map(Number);
/** RAM that neither game uses, where a state's number is written. */
const TAG = 0x7f0;

const tab = useWorkspace();
const SESSIONS = {
  person: tab.session("person"),
  agent: tab.session("agent"),
  link: tab.session("link", { role: "agent" }),
};
const owner = SESSIONS.agent;

const allGames = async () => (await owner("library")).games;
const someGame = async (pick) => pick(await allGames()).id;
const bin = async () => (await owner("library", { op: "history", limit: 1000 })).removed;
const runOf = async (call) => (await call("host", { op: "list" })).machines.find(({ bound }) => bound)?.run;

/** Each is given who acts, a way to choose, and the ledger of what has been made. A refusal changes nothing. */
const ACTIONS = {
  async load({ call, pick }) {
    const bytes = pick([probeRom("nes"), probeRom("nes"), rebuiltProbe(1), rebuiltProbe(2), demoRom()]);
    await tab.load(call, "game.nes", bytes, { blankSave: pick([false, false, false, true]) });
    await call("frame", { op: "step", frames: 20 });
  },
  resume: async ({ call, pick }) => call("loadMedia", { rom: await someGame(pick), resume: true }),
  async openRun({ call, pick }) {
    const { runs } = await historyOf(call, await someGame(pick));
    await call("loadMedia", { run: pick(runs).id });
  },
  async saveInGame({ call, made }) {
    const value = ++made.count;
    await call("frame", { op: "step", frames: 20 });
    await saveInGame(call, value);
    if ((await peek(call, 0x6000)) === value) made.saves.add(value);
  },
  async importSave({ call, made }) {
    const value = ++made.count;
    await call("state", { op: "importSram", base64: Buffer.alloc(8192, value).toString("base64") });
    made.saves.add(value);
  },
  async saveState({ call, pick, made }) {
    const tag = ++made.count;
    await call("memory", { op: "write", address: TAG, hex: hexOf(tag) });
    await call("state", { op: "save", name: pick(["a", "b"]) });
    made.states.add(tag);
  },
  loadState: ({ call, pick }) => call("state", { op: "load", name: pick(["a", "b"]) }),
  deleteState: ({ call, pick }) => call("state", { op: "delete", name: pick(["a", "b"]) }),
  async mark({ call, pick, made }) {
    const note = String(++made.count);
    await call("timeline", { op: "mark", name: pick(["a", "b"]), note });
    made.marks.add(note);
  },
  unmark: ({ call, pick }) => call("timeline", { op: "unmark", mark: pick(["a", "b"]) }),
  seek: ({ call, pick }) => call("timeline", { op: "seek", frame: pick([20, 30, 45]) }),
  fork: ({ call }) => call("host", { op: "fork" }),
  async saveOnAnother(acting) {
    const { machine } = acting.pick((await owner("host", { op: "list" })).machines);
    await ACTIONS.saveInGame({ ...acting, call: (tool, args) => acting.call(tool, { ...args, machine }) });
  },
  async unload({ call, pick }) {
    const { machine } = pick((await call("host", { op: "list" })).machines);
    await call("host", { op: "unload", machine });
  },
  async replay({ call, pick }) {
    const { base64 } = await pick(Object.values(SESSIONS))("timeline", { op: "export" });
    await call("timeline", { op: "import", base64 });
  },
  async removeGame({ call, pick }) {
    const { id } = pick(await allGames());
    for (const { machine, game } of (await call("host", { op: "list" })).machines)
      if (game === id) await call("host", { op: "unload", machine });
    await call("library", { op: "remove", rom: id });
  },
  async removeRun({ call, pick }) {
    const { runs } = await historyOf(call, await someGame(pick));
    await call("library", { op: "remove", run: pick(runs).id });
  },
  recover: async ({ call, pick }) => recover(call, pick(await bin()).id),
  recoverSave: async ({ call, pick }) =>
    recover(call, pick((await historyOf(call, await someGame(pick))).saves).id),
  split: async ({ call, pick }) => call("library", { op: "split", rom: await someGame(pick) }),
  async join({ call, pick }) {
    await call("library", { op: "join", rom: await someGame(pick), into: await someGame(pick) });
  },
  backUp: ({ call }) => call("library", { op: "backup", path: "all.zip" }),
  restore: ({ call, pick }) =>
    call("library", { op: "restore", path: "all.zip", overwrite: pick([false, true]) }),
  endSession: ({ who }) => who !== "person" && tab.workspace.endSession(who),
  reloadPage: () => tab.reload(),
  async trim({ made }) {
    await tab.workspace.trim(0);
    // Trimming may take an agent's unmarked runs, and the states that it saved over its own.
    for (const [run, { who }] of made.runs) if (who !== "person") made.runs.delete(run);
    made.states = new Set([...made.states].filter((tag) => made.makers.get(tag) === "person"));
  },
};
const OFTEN = ["load", "saveInGame", "saveState", "mark", "loadState"];
const MAY_CHANGE_THE_SAVE = [
  "saveInGame",
  "saveOnAnother",
  "importSave",
  "recoverSave",
  "restore",
  "split",
  "join",
];
const MAY_MOVE_THE_PLACE = ["restore", "split", "join"];

async function play(seed) {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: STEPS * 10 });
  const pick = (choices) => {
    if (choices.length === 0) throw Object.assign(new Error("There is nothing to choose."), { status: 404 });
    return choices[numbers.pop() % choices.length];
  };
  const made = {
    count: 0,
    saves: new Set(),
    states: new Set(),
    marks: new Set(),
    runs: new Map(),
    makers: new Map(),
  };
  const persons = async () =>
    (await plays.entries()).flatMap(([[, by], { run }]) => (by === "person" ? run : []));
  // Trimming comes early, so that most of what agents make is still owed at the end.
  const names = (step) =>
    [...Object.keys(ACTIONS), ...OFTEN, ...OFTEN].filter((name) => name !== "trim" || step < STEPS / 3);
  await tab.playing("person");
  for (const name of ["saveInGame", "saveState", "mark"]) {
    await ACTIONS[name]({ call: SESSIONS.person, pick, made });
    made.makers.set(made.count, "person");
  }
  for (let step = 0; step < STEPS; step++) {
    const [who, name] = [pick(Object.keys(SESSIONS)), step < 4 ? "load" : pick(names(step))];
    const call = SESSIONS[who];
    const before = { current: await currentSaves.values(), places: await persons() };
    const context = `step ${step}: ${who} ${name}`;
    await Promise.resolve(ACTIONS[name]({ who, call, pick, made })).catch((error) => {
      if (!(error.status < 500)) throw new Error(context, { cause: error });
    });
    if (!made.makers.has(made.count)) made.makers.set(made.count, who);
    if (!MAY_CHANGE_THE_SAVE.includes(name))
      expect(await currentSaves.values(), context).toEqual(before.current);
    const isOnPersonsMachine = !["load", "resume", "openRun", "replay"].includes(name) || who === "person";
    if (!MAY_MOVE_THE_PLACE.includes(name) && (name === "replay" || !isOnPersonsMachine))
      expect(await persons(), context).toEqual(before.places);
    const run = await runOf(call);
    const { frame = 0 } = run ? await call("host") : {};
    if (frame > 0 && !made.runs.has(run))
      made.runs.set(run, { who: (await findRun(run)).by === "the person" ? "person" : who, frame });
  }
  return made;
}

async function findRun(id) {
  for (const game of await allGames()) {
    const found = (await historyOf(owner, game.id)).runs.find((run) => run.id === id);
    if (found) return found;
  }
}

/** Looks through everything as a user would, bringing each item back from the bin in turn. */
async function findEverything() {
  const found = { saves: new Set(), states: new Set(), marks: new Set(), runs: new Map() };
  const call = tab.session("seeker");
  const readMarks = async () => {
    for (const { note } of (await call("timeline")).marks) found.marks.add(note);
  };
  // Games that were joined at random may have revisions that refuse each other's states, so each loads on its own.
  const readStates = async (game, ...name) => {
    for (const { name: saved, savedBy, sha1 } of await states.values(game, ...name)) {
      if ((await call("host")).sha1 !== sha1)
        await call("loadMedia", { rom: `${game}:${sha1}`, blankSave: true });
      await call("state", { op: "load", name: saved, savedBy });
      found.states.add(await peek(call, TAG));
    }
  };
  for (const kind of ["game", "run"])
    for (const item of await bin()) if (item.kind === kind) await recover(call, item.id);
  for (const { id } of await allGames()) {
    const { runs, removed } = await historyOf(call, id);
    for (const value of await savedValues(call, id)) found.saves.add(value);
    for (const { id: run, frame, frames } of runs) {
      expect((await call("loadMedia", { run })).frame).toBe(frame);
      found.runs.set(run, frames);
      await readMarks();
    }
    for (const item of removed.filter(({ kind }) => kind === "mark")) {
      await call("loadMedia", { run: (await recover(call, item.id)).run });
      await readMarks();
    }
    await call("loadMedia", { rom: id, blankSave: true });
    await readStates(id);
    for (const item of removed.filter(({ kind }) => kind === "state")) {
      await recover(call, item.id);
      await readStates(id, item.name);
    }
  }
  return found;
}

test.each(Array.from({ length: LAST_SEED - FIRST_SEED + 1 }, (_, at) => FIRST_SEED + at))(
  "after the random actions of seed %i, all that anyone made can be reached",
  async (seed) => {
    const made = await play(seed);
    await tab.reload();
    const found = await findEverything();
    for (const kind of ["saves", "states", "marks"]) {
      expect(made[kind].size, kind).toBeGreaterThan(0);
      expect(
        [...made[kind]].filter((one) => !found[kind].has(one)),
        `lost ${kind}`,
      ).toEqual([]);
    }
    expect(
      [...made.runs].filter(([run, { frame }]) => !(found.runs.get(run) >= frame)),
      "lost runs",
    ).toEqual([]);
  },
);
