import { expect, test } from "vitest";
import { checkIdleHooks } from "../support/hooking.ts";
import { useAgent } from "./agent.ts";
import { GAMES } from "./files.ts";

const agent = useAgent();
/** In these a hook must be told its space. */
const WITHOUT_SPACE = [
  // It has no free byte.
  "a2600/oystron.a26",
  // Its only padding is zeros at addresses that its code has as constants.
  "sms/gravitybeam.sms",
  // These run from RAM.
  "c64/climber.prg",
  "lynx/raycast.lnx",
];

test.for(GAMES.filter(([file]) => !WITHOUT_SPACE.includes(file)))(
  "hooks that do nothing leave %s unchanged",
  async ([file], context) => {
    await agent.load(context, file);
    expect(await checkIdleHooks(agent.call, { start: 200, count: 6 })).toBeGreaterThanOrEqual(4);
  },
  240_000,
);
