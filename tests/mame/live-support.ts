import { onTestFinished } from "vitest";
import { LiveSessions } from "../../relay/local/mame/session/sessions.ts";
import { mameCaller, NES_PROBE } from "./support.ts";

/** Where each test program keeps its variables. `pad` is 0 until `button` is held, and then `pressed`. */
export const SYSTEMS = [
  {
    system: "superman",
    title: /^Superman/,
    size: [384, 240],
    counter: 0xf00001,
    signature: 0xf00020,
    word: "1234",
    scratch: 0xf00024,
    echo: 0xf00026,
    pad: 0xf00002,
    button: "P1 Right",
    pressed: "08",
    register: "D5",
  },
  {
    system: "pacman",
    title: /^Pac-Man/,
    size: [224, 288],
    counter: 0x4c00,
    signature: 0x4c04,
    word: "3412",
    scratch: 0x4c06,
    echo: 0x4c07,
    pad: 0x4c02,
    button: "P1 Right",
    pressed: "04",
    register: "IX",
  },
  {
    system: "nes",
    media: { cart: NES_PROBE },
    title: /Nintendo/,
    size: [256, 240],
    counter: 0x10,
    signature: 0x12,
    word: "3412",
    scratch: 0x14,
    echo: 0x15,
    pad: 0x18,
    button: "P1 Right",
    pressed: "01",
    register: "Y",
  },
];

/** Makes a caller whose MAMEs end with the test, or in the hook `onEnd`. `heard` has what the page would be told. */
export function liveCaller({ onEnd = onTestFinished, ...options } = {}) {
  const heard = [];
  const listener = { changed: (mame) => heard.push(mame.frame), ended: () => heard.push("ended") };
  const live = new LiveSessions({ listener, idleMs: 60_000, ...options });
  onEnd(() => live.close());
  const { call, context } = mameCaller({ live });
  return {
    call,
    context,
    live,
    heard,
    /** Makes a `call` with the same relay and directory, but another session, signal or progress. */
    callWith: (overrides) => mameCaller({ ...context, ...overrides }).call,
    launch: (system, more) => call("mame_launch", { system, paused: true, ...more }),
    read: async (addr, len = 1) => (await call("mame_read_memory", { addr, len })).hex,
    lua: async (code) => (await call("mame_exec_lua_live", { code })).result,
    run: (frames) => call("mame_run_frames", { frames }),
  };
}

/** Makes a caller whose MAME is paused after `frames` frames. */
export async function launched({ system, media } = SYSTEMS[0], frames = 20, args = {}) {
  const caller = liveCaller();
  await caller.launch(system, { media, ...args });
  await caller.run(frames);
  return { ...caller, mame: caller.live.require("test") };
}
