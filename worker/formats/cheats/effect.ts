/** What a cheat does to a machine, in the form that the journal stores. No decoder is needed to replay it. */

/** A number in memory. */
export interface Cell {
  /** An address on the CPU's bus, or an offset into `region` if that is given. */
  address: number;
  region?: string | undefined;
  size: 1 | 2 | 4;
  /** Set only when the byte order differs from the CPU's. */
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
  /** The bits that the write may change. By default it changes all of them. */
  mask?: number | undefined;
  /** The write is done `count` times, and the address and the value advance each time. */
  repeat?: { count: number; addressStep: number; valueStep: number } | undefined;
  /** If this is set, `address` holds a 32-bit pointer, and the write goes to this offset from it. */
  pointerOffset?: number | undefined;
  /** The write has its side effects on the hardware, as a poke with `acts` does. */
  acts?: true | undefined;
}

/** A condition that is false skips the next `skip` effects. */
export type Condition = { skip: number } & (
  | (Cell & { kind: "if"; test: (typeof TESTS)[number]; value: number })
  /** True if, of the buttons `among` on port 0, exactly `down` are held. Both are RETRO_DEVICE_ID_JOYPAD_* masks. */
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
  /** The code in its normal form. It identifies the cheat, so a machine has each code once. */
  code: string;
  /** The formats that it was read as, joined by "+". */
  format: string;
  name?: string | undefined;
  /** A cheat that is off has no effects. Its code is decoded again when it is switched on. */
  enabled: boolean;
  rom: RomCode[];
  /** These run in order after every frame. */
  effects: Effect[];
}

export const acts = ({ effects }: Cheat): boolean => effects.some((one) => one.kind === "write" && one.acts);
