import type { CodeFormats } from "../contract/code-format.ts";
import { byteActionReplay, hexGameGenie } from "../shared/cheat-devices.ts";

export const codes: CodeFormats = {
  formats: {
    gameGenie: hexGameGenie,
    actionReplay: byteActionReplay("00C0-2A09"),
  },
};
