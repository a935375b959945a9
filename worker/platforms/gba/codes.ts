import type { CodeFormats } from "../contract/code-format.ts";
import { codeBreaker } from "./code-breaker.ts";
import { actionReplay, datelFormat, gameShark } from "./game-shark.ts";

/** The four 16-digit formats look alike, so those least likely to accept a line by chance come first. */
export const codes: CodeFormats = {
  formats: {
    codeBreaker,
    gameShark: datelFormat(gameShark, "CD93194F 089CE0B4", true),
    gameSharkRaw: datelFormat(gameShark, "03001C88 0000002F", false),
    actionReplay: datelFormat(actionReplay, "641509AD E6FC9895", true),
    actionReplayRaw: datelFormat(actionReplay, "00201D4C 000000FF", false),
  },
  retroArchRam: [["iwram"], ["ewram"]],
};
