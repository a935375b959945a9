/** The `*.playtest.json` format. Its JSON Schema is made from this, and `docs/reference/testing.md` explains it. */
import * as z from "zod";
import { address, hexBytes, record } from "../../base/calls/fields.ts";
import { parseNumber } from "../../base/expressions/address.ts";
import { limits } from "../../base/limits.ts";
import { VALUE_TYPES } from "../../base/memory/reader.ts";
import { moment } from "../../engine/journal/journal-schema.ts";
import { cType } from "./c-type-schema.ts";

/** In format 1 a name with no type means its address, even if it is the name of data. */
export const FORMAT = 2;
export const SCHEMA_FILE = "playtest.schema.json";

const file = z.string().trim().min(1);
const frames = z.int().min(1).max(limits.framesPerCall);
const pixels = z.int().min(0);
const acts = z
  .boolean()
  .optional()
  .describe("The hardware acts on the write, as video memory and registers need");
const note = z.string().optional().describe("For the reader. A failure of this step quotes it");
const names = z
  .union([z.string(), z.array(z.union([z.string(), z.int()]))], 'Give a list such as ["right", "a"]')
  .transform((given) => [given].flat().map((name) => String(name).trim()));
const number = z.union(
  [
    z.number(),
    z
      .string()
      .regex(/^\s*-?(\d+|(0[xX]|\$)[\da-fA-F]+|0[bB][01]+)\s*$/, 'Give a number, or one such as "0x1F"')
      .transform((text) => parseNumber(text) as number),
  ],
  'Give a number, or one such as "0x1F"',
);
const held = {
  buttons: names.optional().describe("Down on port 0 during this step. All others are up"),
  ports: z
    .record(z.string().regex(/^[1-9]\d?$/), names, 'Give the buttons of ports from 1 up: {"1": ["a"]}')
    .optional()
    .describe('The buttons of other ports, such as {"1": ["a"]}'),
};

/** The schema of each kind of step, by the key that makes a step of that kind. */
export const STEPS = {
  until: record({
    until: z.string().describe("Run until this condition holds"),
    maxFrames: frames.default(600).describe("Fail if it takes longer"),
    ...held,
    note,
  }),
  responds: record({
    responds: frames.describe("Run until the game reads a controller. Fail after this many frames"),
    ...held,
    note,
  }),
  moves: record({
    moves: frames.describe("Tap each button in turn until the picture changes. Fail after this many frames"),
    note,
  }),
  frames: record({ frames: frames.describe("Run this many frames"), ...held, note }),
  expect: record({
    expect: z.string().describe('A condition that must hold now or, with "equals", any expression'),
    equals: number.optional().describe("Its value. An update rewrites this"),
    note,
  }),
  picture: record({
    picture: file.regex(/\.[pP][nN][gG]$/, "Name a .png file").describe("A PNG that the screen must match"),
    tolerance: pixels.default(0).describe("How many pixels may differ"),
    ignore: z
      .array(record({ x: pixels, y: pixels, width: pixels, height: pixels }))
      .max(64)
      .default([])
      .describe("Parts of the screen that are not compared"),
    note,
  }),
  poke: record({
    poke: address.describe('An address or a variable to write at or, with "region", an offset'),
    region: z.string().optional(),
    hex: hexBytes.describe("The bytes"),
    acts,
    note,
  }),
  editRom: record({
    editRom: number.describe("An offset in the ROM file to change in the running game"),
    hex: hexBytes.describe("The bytes"),
    note,
  }),
  cheat: record({
    cheat: z.string().describe("A cheat code to switch on"),
    format: z.string().optional().describe("Such as gameGenie, for a code that fits several"),
    acts,
    note,
  }),
  removeCheat: record({ removeCheat: z.string().describe("A cheat code to switch off"), note }),
  reset: record({
    reset: z.enum(["soft", "hard"]),
    keepsAll: z
      .boolean()
      .optional()
      .describe("A hard reset also keeps a written disk or flash, and a SNES or HuC3 clock"),
    note,
  }),
  clock: record({ clock: moment.describe("Set the machine's clock, in milliseconds since 1970"), note }),
  state: record({ state: file.describe("A romtab state file to load"), note }),
  battery: record({ battery: file.describe("A battery save to put in the cartridge"), note }),
  note: record({ note: z.string() }),
};

const variable = record({
  address,
  type: z.string().optional().describe("Such as u8, s16, bcd or a C type. Default: its symbol's"),
  endian: z.enum(["little", "big"]).optional(),
  mask: number.optional(),
});

const knownSymbol = record({
  address: number,
  is: z.enum(["code", "data", "block", "constant"]).optional(),
  type: z.enum(Object.keys(VALUE_TYPES)).optional(),
  size: z.int().min(0).optional(),
  romOffset: number.optional(),
  cType: z.int().min(0).optional().describe('An index of "types"'),
});

export const INVARIANT = record({
  holds: z.string(),
  from: z.int().min(0).default(0).describe("The first frame at which it is checked"),
  note,
});

export const HEADER = {
  $schema: z.string().optional(),
  format: z.int().min(1).max(FORMAT, "It is from a newer romtab. Update this one").optional(),
  description: z.string().optional(),
  rom: file.describe("The ROM. Like every path here, it is relative to this file"),
  platform: z.string().trim().toLowerCase().optional().describe("For a ROM whose content does not tell it"),
  entry: z.string().optional().describe("Which file of an archive"),
  patches: z.array(file).max(32).default([]).describe("IPS, BPS or UPS files, applied in order"),
  coreOptions: z.record(z.string(), z.string()).default({}),
  exactOptions: z
    .boolean()
    .optional()
    .describe("Play with coreOptions alone, and not with those that loadMedia would pick for the ROM"),
  allowFaults: z
    .boolean()
    .optional()
    .describe("Pass though the game does what would crash a console, such as a Genesis address error"),
  battery: file.optional().describe("The battery save at power-on"),
  clock: z.number().optional().describe("The machine's clock at power-on, in milliseconds since 1970"),
  symbols: z.array(file).max(32).default([]).describe("The ROM's symbol files, besides those named after it"),
  declarations: z
    .array(z.string())
    .default([])
    .describe("C types and constants, besides those of the symbol files"),
  variables: z.record(z.string(), variable).default({}).describe("Names besides those of the symbol files"),
  lastKnown: record({
    sha1: z.string(),
    symbols: z.record(z.string(), knownSymbol),
    types: z.array(cType).optional(),
  })
    .optional()
    .describe("Stands in for the symbol files of the ROM with this SHA-1, and of no other"),
};

const whole = record({
  ...HEADER,
  invariants: z
    .array(z.union([z.string(), INVARIANT]))
    .default([])
    .describe("Conditions that must hold after every frame"),
  steps: z
    .array(z.union(Object.values(STEPS)))
    .min(1)
    .max(limits.regressionSteps),
}).meta({ title: "romtab regression file" });

export type Step = z.output<(typeof STEPS)[keyof typeof STEPS]>;
export type StepOf<Kind extends keyof typeof STEPS> = z.output<(typeof STEPS)[Kind]>;
export type Invariant = z.output<typeof INVARIANT>;
export type Scenario = Omit<z.output<typeof whole>, "invariants"> & { invariants: Invariant[] };
/** A scenario as the file has it, before defaults and conversions. */
export type Written = z.input<typeof whole>;
export type WrittenStep = Written["steps"][number];

export function jsonSchema(): string {
  return `${JSON.stringify(z.toJSONSchema(whole, { io: "input", target: "draft-7" }), null, 2)}\n`;
}
