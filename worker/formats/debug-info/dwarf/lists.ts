/** Reads the ranges of code that an entry covers, and the lists that say where a variable is in each range. */

import type { CodeSpan } from "../routine.ts";
import { Attribute, Form } from "./constants.ts";
import type { Cursor } from "./cursor.ts";
import type { Entry, Unit } from "./entries.ts";
import { readExpression } from "./expression.ts";
import type { DwarfPlace, Stretch } from "./routine.ts";

const NEW_BASE = 0xffffffff;
/** The kinds of item in version 5's lists, by their codes. Only a location list has the one with no range. */
const FIRST_KINDS = ["end", "baseIndex", "indexes", "indexAndLength", "offsets"] as const;
const RANGE_KINDS = [...FIRST_KINDS, "base", "addresses", "addressAndLength"] as const;
const LOCATION_KINDS = [
  ...FIRST_KINDS,
  "elsewhere",
  "base",
  "addresses",
  "addressAndLength",
  "views",
] as const;

type Kind = (typeof LOCATION_KINDS)[number];

/** In a location list, the caller reads each item's expression from the same cursor. */
function* oldItems(cursor: Cursor, unit: Unit): Generator<CodeSpan> {
  let base = unit.root.address(Attribute.LOW_PC) ?? 0;
  for (;;) {
    const [start, end] = [cursor.u32(), cursor.u32()];
    if (start === 0 && end === 0) return;
    if (start === NEW_BASE) base = end;
    else yield { start: base + start, end: base + end };
  }
}

function* newItems(cursor: Cursor, unit: Unit, kinds: readonly Kind[]): Generator<CodeSpan> {
  let base = unit.root.address(Attribute.LOW_PC) ?? 0;
  const indexed = () => unit.addressAt(cursor.uleb());
  const lasting = (start: number) => ({ start, end: start + cursor.uleb() });
  for (let kind = kinds[cursor.u8()]; kind !== "end"; kind = kinds[cursor.u8()]) {
    if (kind === "baseIndex") base = indexed();
    else if (kind === "base") base = cursor.u32();
    else if (kind === "indexes") yield { start: indexed(), end: indexed() };
    else if (kind === "indexAndLength") yield lasting(indexed());
    else if (kind === "offsets") yield { start: base + cursor.uleb(), end: base + cursor.uleb() };
    else if (kind === "addresses") yield { start: cursor.u32(), end: cursor.u32() };
    else if (kind === "addressAndLength") yield lasting(cursor.u32());
    else if (kind === "elsewhere") yield { start: 0, end: 0 };
    else if (kind === "views") readViews(cursor);
    else throw cursor.damaged("has an item of an unknown kind");
  }
}

function readViews(cursor: Cursor | undefined): [number, number] {
  return cursor ? [cursor.uleb(), cursor.uleb()] : [0, 0];
}

function openList(entry: Entry, attribute: number, key: "rangeLists" | "locationLists"): Cursor {
  const { sections, root } = entry.unit;
  const value = entry.number(attribute) ?? -1;
  const form = entry.form(attribute);
  if (form !== Form.RNGLISTX && form !== Form.LOCLISTX) return sections.open(key, value);
  const base =
    root.number(key === "rangeLists" ? Attribute.RANGE_LISTS_BASE : Attribute.LOCATION_LISTS_BASE) ?? 0;
  return sections.open(key, base + sections.open(key, base + 4 * value).u32());
}

/** The spans are of addresses, and in the file's order. For a function, the first has the entry point. */
export function spansOf(entry: Entry): CodeSpan[] {
  const { unit } = entry;
  const ranges = entry.number(Attribute.RANGES);
  if (ranges !== undefined)
    return unit.version >= 5
      ? [...newItems(openList(entry, Attribute.RANGES, "rangeLists"), unit, RANGE_KINDS)]
      : [...oldItems(unit.sections.open("ranges", ranges), unit)];
  const start = entry.address(Attribute.LOW_PC);
  if (start === undefined) return [];
  return [{ start, end: entry.address(Attribute.HIGH_PC) ?? start + (entry.number(Attribute.HIGH_PC) ?? 0) }];
}

/** Reads an attribute that holds an expression or a location list. Only the stretches within `routine` are kept. */
export function placeOf(entry: Entry, attribute: number, routine: CodeSpan): DwarfPlace | undefined {
  const { unit } = entry;
  const block = entry.block(attribute);
  if (block) return { always: unit.sections.shared(readExpression(block, unit)) };
  const offset = entry.number(attribute);
  if (offset === undefined) return undefined;
  const isNew = unit.version >= 5;
  const cursor = isNew
    ? openList(entry, attribute, "locationLists")
    : unit.sections.open("locations", offset);
  // GCC keeps the views apart, as a pair for each item, so that older debuggers need not know of them.
  const viewsAt = entry.number(Attribute.GNU_VIEWS);
  const views =
    viewsAt === undefined ? undefined : unit.sections.open(isNew ? "locationLists" : "locations", viewsAt);
  const during: Stretch[] = [];
  for (const { start, end } of isNew ? newItems(cursor, unit, LOCATION_KINDS) : oldItems(cursor, unit)) {
    const expression = cursor.block(isNew ? cursor.uleb() : cursor.unsigned(2));
    const [startView, endView] = readViews(views);
    if (start >= routine.end || end < routine.start) continue;
    during.push([
      start - routine.start,
      startView,
      end - routine.start,
      endView,
      unit.sections.shared(readExpression(expression, unit)),
    ]);
  }
  return { during };
}
