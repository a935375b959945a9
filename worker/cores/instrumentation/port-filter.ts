/** Filters a port site that RAM accesses also pass, where the address alone does not tell a port from RAM. */
import type { Expression } from "./description.ts";
import { or, subtract } from "./expressions.ts";

export const NO_PORT = 2 ** 32 - 1;

/** The address while `condition` is 0, and `NO_PORT` while it is 1. */
export const portUnless = (condition: Expression, address: Expression): Expression =>
  or(address, subtract(0, condition));
