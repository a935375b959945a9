import type { CodeFormats } from "../../cheats/code-format.ts";

export const codes: CodeFormats = {};
