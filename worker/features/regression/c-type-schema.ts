/** A C type as a regression file holds it, in `lastKnown`. */
import * as z from "zod";
import { record } from "../../base/calls/fields.ts";
import type { CType } from "../../base/expressions/c-types.ts";

const whole = z
  .int()
  .min(0)
  .max(2 ** 32);
const small = z.int().min(0).max(16);
const name = z.string();
const kind = <const Kinds extends string[]>(...kinds: Kinds) => z.enum(kinds);

const member = record({
  name: name.optional(),
  type: whole,
  offset: whole,
  bits: record({ bytes: small, shift: z.int().min(0).max(127), size: z.int().min(1).max(128) }).optional(),
});

export const cType = z.union([
  record({ kind: kind("void", "function") }),
  record({
    kind: kind("integer"),
    name,
    size: small,
    isSigned: z.boolean(),
    style: z.enum(["char", "boolean"]).optional(),
  }),
  record({ kind: kind("float"), name, size: small }),
  record({
    kind: kind("enum"),
    name: name.optional(),
    size: small,
    isSigned: z.boolean(),
    values: z.array(record({ name, value: z.number() })),
  }),
  record({ kind: kind("pointer"), size: small, to: whole }),
  record({ kind: kind("array"), of: whole, count: whole.optional() }),
  record({ kind: kind("struct", "union"), name: name.optional(), size: whole, members: z.array(member) }),
  record({ kind: kind("typedef"), name, of: whole }),
  record({ kind: kind("opaque"), name: name.optional(), size: whole.optional() }),
]) satisfies z.ZodType<CType>;
