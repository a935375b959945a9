/** The routines that one calls, and those that call it. */

import { groupBy } from "../../base/group-by.ts";
import type { Place } from "../analysis/program.ts";
import type { Link } from "../analysis/routines.ts";
import type { NamedProgram } from "./named-program.ts";

export interface Neighbour {
  /** A callee has no offset if it is in RAM, or in a bank that is not known. */
  place: Place;
  links: Link[];
  hasRun: boolean;
  isBankUnknown: boolean;
}

export const keyOfPlace = ({ address, romOffset }: Place): number => romOffset ?? -1 - address;

function grouped(links: Link[], placeOf: (link: Link) => Place): Neighbour[] {
  const placed = links.map((link) => ({ link, place: placeOf(link) }));
  return Array.from(groupBy(placed, ({ place }) => keyOfPlace(place)).values(), (group) => ({
    place: group[0]?.place as Place,
    links: group.map(({ link }) => link),
    hasRun: group.some(({ link }) => link.hasRun),
    isBankUnknown: group.every(({ link }) => link.isBankUnknown),
  }));
}

/** They are in the order of the listing. */
export function calleesOf({ routines }: NamedProgram, entry: number): Neighbour[] {
  return grouped(routines.at(entry).exits, ({ to }) => to);
}

/** Those that have run come first, and those that may mean another bank last. */
export function callersOf(named: NamedProgram, entry: number): Neighbour[] {
  const { routines } = named;
  const rank = ({ hasRun, isBankUnknown }: Neighbour) => (isBankUnknown ? 2 : hasRun ? 0 : 1);
  return grouped(routines.linksInto(entry), ({ from }) => named.placeOf(routines.entryOf(from))).sort(
    (a, b) => rank(a) - rank(b) || keyOfPlace(a.place) - keyOfPlace(b.place),
  );
}
