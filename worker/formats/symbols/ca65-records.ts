/** The records of a ca65 debug file that romtab reads, each by its `id`. */

export type Fields = Record<string, string | undefined>;
export const KINDS = ["file", "mod", "seg", "span", "scope", "sym", "line", "type"] as const;
export type Records = Record<(typeof KINDS)[number], Map<string | undefined, Fields>>;
export const LineType = { C: "1", MACRO: "2" } as const;
