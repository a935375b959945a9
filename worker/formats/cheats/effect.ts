/** What a cheat does to a machine, in the form that the journal stores. No decoder is needed to replay it. */

/** A number in memory. */
export interface Cell {
  /** On the CPU's bus or, with `region`, an offset in that. */
  address: number;
  region?: string | undefined;
  size: 1 | 2 | 4;
  /** Where it is not the CPU's own. */
  endian?: "little" | "big" | undefined;
}

export const OPERATIONS = ["set", "add", "or", "and"] as const;
/** `slt` and `sgt` are signed. `any` holds if a bit of the value is set in memory. */
export const TESTS = ["eq", "ne", "lt", "gt", "le", "ge", "slt", "sgt", "any"] as const;

export interface Write extends Cell {
  kind: "write";
  value: number;
  /** Default "set". */
  operation?: (typeof OPERATIONS)[number] | undefined;
  /** The bits that it may change, where not all. */
  mask?: number | undefined;
  /** Done `count` times, the address and the value moving on each time. */
  repeat?: { count: number; addressStep: number; valueStep: number } | undefined;
  /** Then it writes at this offset from the 32-bit pointer that `address` holds. */
  pointerOffset?: number | undefined;
  /** As a poke's: the hardware acts on it. */
  acts?: true | undefined;
}

/** One that does not hold jumps over the next `skip` effects. */
export type Condition = { skip: number } & (
  | (Cell & { kind: "if"; test: (typeof TESTS)[number]; value: number })
  /** Of the buttons `among` on port 0, just those `down` are. Both are RETRO_DEVICE_ID_JOYPAD_* masks. */
  | { kind: "pad"; among: number; down: number; negated?: boolean | undefined }
  | { kind: "never" }
);

export type Effect = Write | Condition;

/** Each of these bytes of the ROM file reads as `value`, unless it differs from `compare`. */
export interface RomCode {
  offsets: number[];
  value: number;
  compare?: number | undefined;
  /** The CPU's address, for a code that was given by one. */
  address?: number | undefined;
}

export interface Cheat {
  /** Tidied. It names the cheat, so a machine has each code once. */
  code: string;
  /** The formats that it was read as, joined by "+". */
  format: string;
  name?: string | undefined;
  /** One that is off has no effects. It is read again when it is switched on. */
  enabled: boolean;
  rom: RomCode[];
  /** Run in order after every frame. */
  effects: Effect[];
}

export const acts = ({ effects }: Cheat): boolean => effects.some((one) => one.kind === "write" && one.acts);
