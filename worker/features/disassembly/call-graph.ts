/** The `disasm` op that gives the calls around a routine, as data and as a picture. */

import { notesIfAny } from "../../base/calls/notes.ts";
import { type PageRequest, pageOf } from "../../base/calls/paging.ts";
import { formatAddress, hexDigits } from "../../base/hex.ts";
import { type Arrow, type Box, drawLayers } from "../../formats/pictures/layered-graph.ts";
import { pngOf } from "../../formats/pictures/png.ts";
import type { Place } from "../analysis/program.ts";
import type { DebugContext } from "../debugger/debugging.ts";
import type { RomPlaceRequest } from "../patching/places.ts";
import { NamedProgram } from "./named-program.ts";
import { calleesOf, callersOf, keyOfPlace, type Neighbour } from "./neighbours.ts";

interface Node {
  place: Place;
  /** How many calls from the middle it is. A caller's is negative. */
  level: number;
  isBankUnknown: boolean;
  /** Its callees in the graph, and whether each call has run. */
  calls: Map<Node, boolean>;
}

const MOST_IN_COLUMN = 30;
const LEGEND = { solid: "has run", dashed: "has not run", repeated: "also nearer the middle" };

class Graph {
  readonly nodes = new Map<number, Node>();
  /** The picture's columns, by level. A routine that is reached again has a box in each such column. */
  readonly columns = new Map<number, Box[]>();
  readonly arrows: Arrow[] = [];
  isPictureCut = false;
  readonly #middle: [Node, Box];

  constructor(
    private readonly named: NamedProgram,
    entry: number,
    depth: number,
  ) {
    const root = this.#nodeOf({ place: named.placeOf(entry), isBankUnknown: false }, 0);
    this.#middle = [root, { ...this.#boxOf(root, false), style: "chosen" }];
    this.columns.set(0, [this.#middle[1]]);
    this.#spread(1, depth, calleesOf);
    this.#spread(-1, depth, callersOf);
  }

  /** A routine with no name goes by its address, after its bank where there are several. */
  idOf({ place, isBankUnknown }: Node): string {
    const { named } = this;
    if (isBankUnknown) return `?:${formatAddress(place.address)}`;
    const { pc, bank } = named.describe(place);
    return named.nameOf(place) ?? (named.hasBanks && bank !== undefined ? `${bank}:${pc}` : pc);
  }

  #nodeOf({ place, isBankUnknown }: Pick<Neighbour, "place" | "isBankUnknown">, level: number): Node {
    const node = this.nodes.get(keyOfPlace(place)) ?? {
      place,
      level,
      isBankUnknown: isBankUnknown && place.romOffset === undefined,
      calls: new Map(),
    };
    this.nodes.set(keyOfPlace(place), node);
    return node;
  }

  #boxOf(node: Node, isRepeated: boolean): Box {
    const { romOffset, address } = node.place;
    const hasRun = romOffset !== undefined && this.named.hasRun(romOffset);
    const id = this.idOf(node);
    return {
      label: id.replace(formatAddress(address), `$${hexDigits(address, 4)}`),
      style: isRepeated ? "repeated" : hasRun ? "solid" : "dashed",
    };
  }

  #spread(direction: 1 | -1, depth: number, neighboursOf: typeof calleesOf): void {
    let frontier = new Map<Node, Box | undefined>([this.#middle]);
    const seen = new Set(frontier.keys());
    for (let level = direction; Math.abs(level) <= depth; level += direction) {
      const [column, reached] = [new Map<Node, Box>(), new Map<Node, Box | undefined>()];
      const hidden = new Set<Node>();
      for (const [node, box] of frontier) {
        const { romOffset } = node.place;
        if (romOffset === undefined || !this.named.routines.isInstruction(romOffset)) continue;
        for (const neighbour of neighboursOf(this.named, romOffset)) {
          // A call into an unknown bank may not be to this routine at all.
          if (direction < 0 && neighbour.isBankUnknown) continue;
          const other = this.#nodeOf(neighbour, level);
          const [caller, callee] = direction > 0 ? [node, other] : [other, node];
          caller.calls.set(callee, neighbour.hasRun);
          if (box && !column.has(other) && column.size < MOST_IN_COLUMN)
            column.set(other, this.#boxOf(other, seen.has(other)));
          const drawn = column.get(other);
          if (!seen.has(other)) reached.set(other, drawn);
          if (!box || !drawn) hidden.add(other);
          else
            this.arrows.push({
              from: direction > 0 ? box : drawn,
              to: direction > 0 ? drawn : box,
              isDashed: !neighbour.hasRun,
            });
        }
      }
      const more = [...hidden].filter((node) => !column.has(node)).length;
      this.isPictureCut ||= more > 0;
      const rest: Box[] = more > 0 ? [{ label: `+${more} more`, style: "plain" }] : [];
      if (column.size + more > 0) this.columns.set(level, [...column.values(), ...rest]);
      for (const node of reached.keys()) seen.add(node);
      frontier = reached;
    }
  }
}

export async function callGraph(
  context: DebugContext,
  args: RomPlaceRequest & PageRequest & { depth?: number | undefined },
) {
  const asked = await NamedProgram.ask(context, args);
  const named = await NamedProgram.open(context);
  const graph = new Graph(named, named.entryAt(asked), args.depth ?? 2);
  const nodes = [...graph.nodes.values()].sort(
    (a, b) => Math.abs(a.level) - Math.abs(b.level) || a.level - b.level,
  );
  const rows = nodes.map((node) => {
    const { pc, bank } = named.describe(node.place);
    const { romOffset } = node.place;
    const callees = (hasRun: boolean) => {
      const ids = [...node.calls].filter(([, ran]) => ran === hasRun).map(([callee]) => graph.idOf(callee));
      return ids.length > 0 ? ids : undefined;
    };
    return {
      name: graph.idOf(node),
      pc,
      bank: named.hasBanks ? bank : undefined,
      level: node.level,
      ran: romOffset === undefined ? undefined : named.hasRun(romOffset),
      called: callees(true),
      mayCall: callees(false),
    };
  });
  const { items, position } = pageOf(rows, args);
  const layers = [...graph.columns].sort(([a], [b]) => a - b).map(([, boxes]) => boxes);
  const isFirstPage = args.skip === 0;
  return {
    ...position,
    routines: items,
    images: isFirstPage ? [pngOf(drawLayers(layers, graph.arrows, LEGEND))] : [],
    notes: notesIfAny([
      isFirstPage &&
        graph.isPictureCut &&
        `The picture has ${MOST_IN_COLUMN} routines in a column at most. "routines" has all.`,
      ...named.notes,
    ]),
  };
}
