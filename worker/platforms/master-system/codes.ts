import type { CodeFormats } from "../contract/code-format.ts";
import { byteActionReplay } from "../shared/action-replay.ts";
import { hexGameGenie } from "../shared/game-genie.ts";

export const codes: CodeFormats = {
  formats: {
    gameGenie: hexGameGenie,
    actionReplay: byteActionReplay("00C0-2A09"),
  },
};
