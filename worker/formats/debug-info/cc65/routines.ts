import { layoutOf, type Slot } from "./frame-layout.ts";
import type { LineSpan } from "./lines.ts";
import type { Link } from "./link.ts";
import type { ProgramTypes } from "./program-types.ts";
import { endOf, type Fields, fullName, groupedBy, listed, offsetOf, startOf } from "./records.ts";
import type { References } from "./references.ts";
import type { Cc65Routine } from "./routine.ts";

/** A routine, with what else the debug file says of it. */
export interface ReadRoutine {
  routine: Cc65Routine;
  scope: Fields;
  symbol: Fields;
  /** Its lines, in the order of the code. `start` counts from the routine's. */
  rows: { start: number; span: LineSpan }[];
  slots: Slot[];
  variableBytes: number;
}

/** The compiler makes up such a name for an argument that has none. */
const ANONYMOUS = /^\$/;

/** Reads each C function and each `.proc`. The variables get their sizes, but no types. */
export function readRoutines(
  link: Link,
  references: References,
  lines: LineSpan[],
  types: ProgramTypes,
): ReadRoutine[] {
  const { records } = link;
  const bySegment = groupedBy(
    lines.toSorted((a, b) => a.offset - b.offset),
    ({ segment }) => segment,
  );
  const cSymbols = groupedBy(records.csym.values(), ({ scope }) => scope);
  return [...records.scope.values()].flatMap((scope) => {
    const symbol = scope.sym === undefined ? undefined : records.sym.get(scope.sym);
    if (!symbol?.name) return [];
    const start = offsetOf(records, symbol);
    const span = listed(records.span, scope.span).find(
      (each) => each.seg === symbol.seg && startOf(each) === start,
    );
    const place = span && link.place(symbol.seg, start);
    if (!place) return [];
    const size = endOf(span) - start;
    const declared = cSymbols.get(scope.id) ?? [];
    const own = declared.find(({ sym }) => sym === symbol.id);
    const rows = ((own && bySegment.get(symbol.seg)) || [])
      .filter(({ offset }) => offset >= start && offset < start + size)
      .map((each) => ({ start: each.offset - start, span: each }));
    const layout =
      own &&
      layoutOf(declared, {
        bytes: link.bytes(symbol.seg, start, size),
        operands: references.operandsIn(symbol.seg, start, size),
        lastLine: rows.at(-1)?.start ?? 0,
        registerBank: references.program.registerBank,
      });
    const slots = layout?.slots ?? [];
    const variables = slots
      .filter(({ name }) => !ANONYMOUS.test(name))
      .map(({ name, size, isArgument, place }) => ({
        name,
        type: types.opaque(size),
        ...(isArgument && { isArgument }),
        place,
      }));
    const routine: Cc65Routine = {
      compiler: "cc65",
      name: own?.name ?? fullName(records, symbol),
      ...place,
      size,
      prologue: layout?.prologue ?? 0,
      body: { spans: [{ start: 0, end: size }], variables, blocks: [] },
      ...(layout && { frame: layout.frame }),
    };
    return { routine, scope, symbol, rows, slots, variableBytes: layout?.variableBytes ?? 0 };
  });
}
