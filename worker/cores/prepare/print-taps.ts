/** Plants the calls by which the host hears a game's debug messages. They store nothing, so emulation is unchanged. */
import type { Expression, Site } from "../instrumentation/description.ts";
import { equal } from "../instrumentation/expressions.ts";
import { PRINT_SLOT, Print } from "../libretro/api.ts";
import { callSlot, constant, NO_RESULT, Op, unsignedLeb, when } from "../wasm/encode.ts";
import { operatorsOf } from "../wasm/operators.ts";
import { integerType, type Outline } from "../wasm/outline.ts";
import type { Insertion } from "./insertions.ts";

const VALUES = 3;

/** `test` runs each time that the core passes the site, so it must be cheap. */
interface TestedSite {
  site: Site;
  test: Expression;
}

/** One case of an interpreter's switch. `at` is the instruction before its `br_table`. */
interface SwitchCase {
  at: number;
  case: number;
}

export type PrintTap = {
  kind: Print;
  /** The host gets up to three. */
  values: Expression[];
} & (TestedSite | SwitchCase);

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

/** The case gets a block of its own, so that no other instruction of the game pays for a test. */
function caseInsertion(
  wasm: Uint8Array,
  outline: Outline,
  at: number,
  index: number,
  call: number[],
): Insertion {
  const body = outline.functions.find(({ start, end }) => at >= start && at < end);
  const operators = body ? operatorsOf(wasm, body) : [];
  const table = operators[operators.findIndex(({ start }) => start === at) + 1];
  const target = table?.brTable?.[index];
  if (!table?.brTable || target === undefined)
    throw new Error(`No switch with case ${index} follows offset ${at}.`);
  // The last label is the default, which the table's length leaves out.
  const labels = table.brTable.map((label, nth) => unsignedLeb(nth === index ? 0 : label + 1));
  const branch = [
    ...wasm.subarray(at, table.start),
    table.code,
    ...unsignedLeb(labels.length - 1),
    ...labels.flat(),
  ];
  const before = [Op.BLOCK, NO_RESULT, ...branch, Op.END, ...call, Op.BR, ...unsignedLeb(target)];
  return { at, before, replaces: table.end - at };
}

export function printInsertions(wasm: Uint8Array, outline: Outline, taps: PrintTap[] = []): Insertion[] {
  const callHost = callSlot(PRINT_SLOT, integerType(outline, 1 + VALUES, 0));
  return taps.map((tap) => {
    const args = Array.from({ length: VALUES }, (_, nth) => tap.values[nth] ?? constant(0));
    const call = [...constant(tap.kind), ...args.flat(), ...callHost];
    if ("case" in tap) return caseInsertion(wasm, outline, tap.at, tap.case, call);
    return { at: offsetOf(wasm, outline, tap.site), before: when(tap.test, call) };
  });
}
