import type { Instrumentation } from "../../cores/instrumentation/description.ts";
import { wordOn } from "./message-text.ts";

/** Names an interrupt of a 6502 or its kin by the vector that leads to its handler. Several may share a handler. */
export function byVector(vectors: [address: number, name: string][]): Instrumentation["nameInterrupt"] {
  return ({ pc }, bus) => {
    const names = vectors.filter(([address]) => wordOn(bus, address) === pc).map(([, name]) => name);
    return [...new Set(names)].join(" or ") || undefined;
  };
}

export const nmiOrIrq = byVector([
  [0xfffa, "NMI"],
  [0xfffe, "IRQ"],
]);
