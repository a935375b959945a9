import type { ConsoleTool } from "./ops.ts";

export const romPatch: ConsoleTool = { name: "romPatch", description: "", example: {}, ops: {} };
