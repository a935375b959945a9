import type { ConsoleTool } from "./ops.ts";

export const audio: ConsoleTool = { name: "audio", description: "", example: {}, ops: {} };
