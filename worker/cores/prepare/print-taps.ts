/** Plants the calls by which the host hears a game's debug messages. They store nothing, so emulation is unchanged. */
import type { Expression, Site } from "../instrumentation/description.ts";
import { equal } from "../instrumentation/expressions.ts";
import { PRINT_SLOT, Print } from "../libretro/api.ts";
import { callSlot, constant, when } from "../wasm/encode.ts";
import { operatorsOf } from "../wasm/operators.ts";
import { integerType, type Outline } from "../wasm/outline.ts";
import type { Insertion } from "./insertions.ts";

const VALUES = 3;

export interface PrintTap {
  site: Site;
  /** It is tested each time that the core passes the site, so it must be cheap. */
  test: Expression;
  kind: Print;
  /** The host gets up to three. */
  values: Expression[];
}

/** Reports each byte that the game writes to one address. */
export function characterPort(site: Site, port: number, address: Expression, value: Expression): PrintTap {
  return { site, test: equal(address, port), kind: Print.PORT, values: [address, value] };
}

function offsetOf(wasm: Uint8Array, outline: Outline, site: Site): number {
  if ("at" in site) return site.at;
  const body = outline.functions.find(({ index }) => index === site.entry);
  const first = body && operatorsOf(wasm, body)[0];
  if (!first) throw new Error(`The binary has no function ${site.entry} to tap.`);
  return first.start;
}

export function printInsertions(wasm: Uint8Array, outline: Outline, taps: PrintTap[] = []): Insertion[] {
  const call = callSlot(PRINT_SLOT, integerType(outline, 1 + VALUES, 0));
  return taps.map(({ site, test, kind, values }) => {
    const args = Array.from({ length: VALUES }, (_, nth) => values[nth] ?? constant(0));
    return {
      at: offsetOf(wasm, outline, site),
      before: when(test, [...constant(kind), ...args.flat(), ...call]),
    };
  });
}
