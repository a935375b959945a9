import type { ConsoleTool } from "./ops.ts";

export const cheats: ConsoleTool = { name: "cheats", description: "", example: {}, ops: {} };
