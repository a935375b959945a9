/** How a live MAME, in the relay or in a `romtab stdio` beside it, shows itself on the page. */
import * as z from "zod";
import { loadedRoms } from "./file-requests.ts";
import { bytes, outcome } from "./outcome-schema.ts";

const id = z.string();

const arcadeMachine = z.object({
  id,
  session: z.string(),
  system: z.string(),
  title: z.string(),
  frame: z.number(),
  isRunning: z.boolean(),
  aspect: z.number(),
  inputs: z.array(z.object({ name: z.string(), type: z.string() })),
});

export const arcadeNews = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("machine"), machine: arcadeMachine }),
  z.object({ kind: z.literal("picture"), id, png: bytes }),
  z.object({ kind: z.literal("ended"), id }),
  z.object({ kind: z.literal("client"), session: z.string(), name: z.string() }),
  z.object({
    kind: z.literal("call"),
    id,
    session: z.string(),
    tool: z.string(),
    args: z.record(z.string(), z.unknown()),
  }),
  z.object({ kind: z.literal("result"), id, outcome }),
]);

export const arcadeCommand = z.discriminatedUnion("kind", [
  /** Asks for every machine, and for pictures of the one named and no other. */
  z.object({ kind: z.literal("watch"), id: id.optional() }),
  z.object({ kind: z.literal("input"), id, field: z.string(), isDown: z.boolean() }),
  z.object({ kind: z.literal("stop"), id }),
  z.object({ kind: z.literal("run"), id, isRunning: z.boolean() }),
]);

/** A `romtab stdio` asks this before its MAME tools replace a file. The answer has no `roms` if the tab was silent. */
export const romsQuestion = z.object({ kind: z.literal("listRoms"), id });
export const romsAnswer = z.object({ kind: z.literal("roms"), id, roms: loadedRoms.optional() });

export type ArcadeMachine = z.infer<typeof arcadeMachine>;
export type ArcadeNews = z.infer<typeof arcadeNews>;
export type ArcadeCommand = z.infer<typeof arcadeCommand>;
