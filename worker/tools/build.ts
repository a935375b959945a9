import type { ConsoleTool } from "./ops.ts";

export const build: ConsoleTool = { name: "build", description: "", example: {}, ops: {} };
