import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { STARTER_PLATFORMS, scaffold } from "../../relay/local/building/scaffold.ts";
import { checkIdleHooks } from "../support/hooking.ts";
import { BUILDING, project } from "../support/projects.ts";
import { slowTest } from "../support/tier.ts";
import { useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();

slowTest.for(STARTER_PLATFORMS)(
  "hooks that do nothing leave the %s starter's play unchanged",
  async (platform) => {
    const game = project({}, "my game");
    await scaffold(platform, game.folder, BUILDING);
    const { rom } = await game.build();
    const call = tab.session("agent");
    await tab.load(call, rom, new Uint8Array(readFileSync(rom)));
    expect(await checkIdleHooks(call, { start: 60, count: 4 })).toBeGreaterThanOrEqual(3);
  },
  240_000,
);
