import { expect, test } from "vitest";
import { checkIdleHooks } from "../support/hooking.ts";
import { useAgent } from "./agent.ts";
import { GAMES } from "./files.ts";

const agent = useAgent();
/** The first has no free byte, and the others run from RAM, where a hook must be told its space. */
const WITHOUT_SPACE = ["a2600/oystron.a26", "c64/climber.prg", "lynx/raycast.lnx"];

test.for(GAMES.filter(([file]) => !WITHOUT_SPACE.includes(file)))(
  "hooks that do nothing leave %s unchanged",
  async ([file], context) => {
    await agent.load(context, file);
    expect(await checkIdleHooks(agent.call, { start: 200, count: 6 })).toBeGreaterThanOrEqual(4);
  },
  240_000,
);
