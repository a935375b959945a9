import type { ConsoleTool } from "./ops.ts";

export const graphics: ConsoleTool = { name: "graphics", description: "", example: {}, ops: {} };
