import { limits } from "../limits.ts";
import { integer } from "./fields.ts";

export const DEFAULT_LIMIT = 50;
/** Leaves room for the rest of the result. */
const PAGE_CHARACTERS = limits.resultCharacters - 1000;

export const paging = {
  skip: integer(0, 2 ** 31)
    .default(0)
    .describe('The last "next"'),
  limit: integer(1, 1 << 20).optional(),
};

export interface PageRequest {
  skip: number;
  limit?: number;
}

export interface Page<Item> {
  items: Item[];
  /** `next` is there only when the list is cut. */
  position: { count: number; truncated?: true; next?: number };
}

/**
 * `take` makes only the items that are asked for, as a search can match millions.
 * `reserved` is how many characters to leave for a result that has much besides the list.
 */
export function pageFrom<Item>(
  count: number,
  take: (skip: number, limit: number) => Item[],
  request: PageRequest,
  reserved = 0,
): Page<Item> {
  const items = take(request.skip, request.limit ?? DEFAULT_LIMIT);
  while (
    request.limit === undefined &&
    items.length > 1 &&
    JSON.stringify(items).length > PAGE_CHARACTERS - reserved
  )
    items.pop();
  const next = request.skip + items.length;
  return { items, position: next < count ? { count, truncated: true, next } : { count } };
}

export function pageOf<Item>(all: Item[], request: PageRequest, reserved = 0): Page<Item> {
  return pageFrom(all.length, (skip, limit) => all.slice(skip, skip + limit), request, reserved);
}

/** One page of a list as fields of a result, with the items under `field`. */
export function pageAs(
  field: string,
  all: unknown[],
  request: PageRequest,
  reserved = 0,
): Record<string, unknown> {
  const { items, position } = pageOf(all, request, reserved);
  return { ...position, [field]: items };
}
