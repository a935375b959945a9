/**
 * Finds the inlined call that a statement is in. Its address does not tell, because statements of several functions can
 * begin at one instruction. So its line gives the function, and its place gives which call of that function.
 */
import type { KnownRoutine, Line } from "../../engine/symbols/source-map.ts";
import type { Block } from "../../formats/debug-info/routine.ts";

export type InlinedBody = Block<unknown> & { inlined: NonNullable<Block<unknown>["inlined"]> };

export const isInlined = (block: Block<unknown>): block is InlinedBody => block.inlined !== undefined;

const chains = new WeakMap<KnownRoutine, InlinedBody[][]>();

/** Lists each inlined call in a block, after the calls that it is inside. */
function chainsIn({ blocks }: Block<unknown>, outer: InlinedBody[]): InlinedBody[][] {
  return blocks.flatMap((block) => {
    const chain = isInlined(block) ? [...outer, block] : outer;
    return [...(chain === outer ? [] : [chain]), ...chainsIn(block, chain)];
  });
}

/** A call that was just entered is the likeliest, then one that has the instruction, then one that ends before it. */
function likelihood({ inlined, spans }: Block<unknown>, offset: number, view: number): number {
  if (inlined?.entry === offset) {
    const { entryView = 0 } = inlined;
    return entryView <= view ? 3 + entryView : 0;
  }
  if (spans.some(({ start, end }) => start <= offset && offset < end)) return 2;
  return spans.some(({ end }) => end === offset) ? 1 : 0;
}

/** The outermost is first. It is undefined where the symbols do not tell. */
export function inlinedCallsOf(routine: KnownRoutine, offset: number, row: Line): InlinedBody[] | undefined {
  const all = chains.get(routine) ?? [[], ...chainsIn(routine.body, [])];
  chains.set(routine, all);
  let best: { chain: InlinedBody[]; line: number; score: number } | undefined;
  for (const chain of all) {
    const body: Block<unknown> = chain.at(-1) ?? routine.body;
    const [source = -1, line = 0] = body.declared ?? [];
    if (routine.sources[source]?.name !== row.file || line > row.line || line < (best?.line ?? 0)) continue;
    const score = likelihood(body, offset, row.view ?? 0);
    // Of two calls that fit alike, the later in the list is inside the other if they are nested.
    if (!best || line > best.line || score >= best.score) best = { chain, line, score };
  }
  return best?.score ? best.chain : undefined;
}
