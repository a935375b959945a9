import * as z from "zod";
import { address, integer, record } from "../../../base/calls/fields.ts";
import { limits } from "../../../base/limits.ts";

const MAX_FIELDS = 1024;
const MAX_COUNT = 1 << 16;
const MAX_LEAD = 8;

const names = z.union([z.string(), z.array(z.string())]);

const field = record({
  mame: address,
  port: address,
  size: integer(1, 4).optional(),
  count: integer(1, MAX_COUNT).optional(),
  endian: z.enum(["little", "big"]).optional(),
});

/** Parsed values must parse again unchanged, because op `diverge` passes them on to op `lockstep`. */
export const portArguments = {
  trace: z.string().min(1).optional().describe("Path of a MAME tick trace"),
  routine: address.describe("Where the port starts each tick"),
  fields: z.array(field).min(1).max(MAX_FIELDS).describe('"count" makes an array. "endian" is the port\'s'),
  buttons: z
    .record(
      z.string(),
      z.union(
        [names, record({ port: integer(0, 15), buttons: names })],
        'Give "right", ["a", "b"], {"port": 1, "buttons": ["right"]} or []',
      ),
    )
    .optional()
    .describe('By MAME input: {"P1 Right": "right", "P2 Up": {"port": 1, "buttons": "up"}, "Tilt": []}'),
  firstTick: integer(0, limits.runFrames).optional().describe("The port's next tick. Default 0"),
  inputLead: integer(-MAX_LEAD, MAX_LEAD)
    .optional()
    .describe("Press this many ticks early. Default: 0, or ±1 if that fits"),
  maxFrames: integer(1, limits.framesPerCall).optional().describe("To wait for each tick. Default 600"),
};

export type PortArguments = z.output<z.ZodObject<typeof portArguments>>;
