/** The types of a game's C variables. They are stored, so one type names another by its index in a table. */

export type TypeId = number;

export interface Member {
  /** An anonymous struct or union has none, and its members count as those of the type around it. */
  name?: string | undefined;
  type: TypeId;
  /** Bytes from the start of the struct. */
  offset: number;
  /** A bit field is `size` bits of the `bytes`-byte integer at `offset`, above its lowest `shift` bits. */
  bits?: { bytes: number; shift: number; size: number } | undefined;
}

export type CType =
  | { kind: "void" | "function" }
  | { kind: "integer"; name: string; size: number; isSigned: boolean; style?: "char" | "boolean" | undefined }
  | { kind: "float"; name: string; size: number }
  | {
      kind: "enum";
      name?: string | undefined;
      size: number;
      isSigned: boolean;
      values: { name: string; value: number }[];
    }
  | { kind: "pointer"; size: number; to: TypeId }
  | { kind: "array"; of: TypeId; count?: number | undefined }
  | { kind: "struct" | "union"; name?: string | undefined; size: number; members: Member[] }
  | { kind: "typedef"; name: string; of: TypeId }
  /** Bytes whose type the compiler does not record, or that romtab cannot read. */
  | { kind: "opaque"; name?: string | undefined; size?: number | undefined };

export interface TypeRef {
  table: CType[];
  id: TypeId;
}

/** A byte of a register, above its lowest `shift` bits. With `isExtended`, the bits above it repeat the value's sign. */
export interface RegisterByte {
  name: string;
  shift: number;
  isExtended?: boolean | undefined;
}

/** Where a value is at one moment. */
export type Storage =
  /** With `romOffset`, it is read from that place in the ROM whichever bank is mapped. */
  | { kind: "memory"; address: number; romOffset?: number | undefined }
  /**
   * It is in registers, or was worked out. The bytes are in the CPU's order. `doubt` says why they may be wrong.
   * Where an optimiser kept only some members, `gaps` has the bits of each byte that are not known.
   */
  | {
      kind: "bytes";
      bytes: Uint8Array;
      where: string;
      doubt?: string | undefined;
      gaps?: Uint8Array | undefined;
      /** The place of each byte, if registers hold all of them and no other copy is known to be in use. */
      registers?: RegisterByte[] | undefined;
    }
  /** `why` completes the sentence "It has no value, because …". */
  | { kind: "missing"; why: string };

export interface TypedVariable {
  type: TypeRef;
  /** This is called at each evaluation, because a local variable moves. */
  locate(): Storage;
  /** Set for a variable that never moves. It is then located only once. */
  isStatic?: true | undefined;
}
