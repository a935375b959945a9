/** For a port site that RAM is reached through too, where the address alone does not tell them apart. */
import { constant, Op } from "../wasm/encode.ts";
import type { Expression } from "./description.ts";
import { or, subtract } from "./expressions.ts";

export const NO_PORT = 2 ** 32 - 1;

export const equal = (a: Expression, b: Expression | number): Expression => [
  ...a,
  ...(typeof b === "number" ? constant(b) : b),
  Op.I32_EQ,
];

/** The address while `condition` is 0, and `NO_PORT` while it is 1. */
export const portUnless = (condition: Expression, address: Expression): Expression =>
  or(address, subtract(0, condition));
