import { expect, test } from "vitest";
import { STARTER_PLATFORMS } from "../../relay/local/building/scaffold.ts";
import { platformsOf } from "../support/tier.ts";
import { useWorkspace } from "../support/workspace.ts";
import { loadProgram } from "./program.ts";

const tab = useWorkspace();

test.each(platformsOf(STARTER_PLATFORMS, "nes"))(
  "the C program gives its results on %s",
  async (platform) => {
    const { call } = await loadProgram(tab, platform);
    await call("frame", { op: "step", frames: 30 });
    const expressions = [0, 1, 2, 3, 4, 5, 7].map((index) => `s16[results + ${2 * index}]`);
    const { values } = await call("memory", { op: "evaluate", expressions });
    expect(Object.values(values)).toEqual([120, 995, 4, 5, 13, 141, 242]);
  },
);
