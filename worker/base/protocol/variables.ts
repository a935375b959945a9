/** One row of a tree of variables, as the page and an editor show it. */
export interface VariableRow {
  name: string;
  /** An expression that gives the value. Asking for it lists the row's children. */
  expression: string;
  /** The value on one line, or why there is none. */
  summary: string;
  type?: string | undefined;
  /** These two are left out for a value that is not in memory. */
  address?: string | undefined;
  size?: number | undefined;
  children?: number | undefined;
  isArray?: true | undefined;
  /** Why the value may be wrong. */
  doubt?: string | undefined;
}

/** The fields of a stack frame that the page and an editor show. */
export interface FrameRow {
  depth: number;
  function?: string;
  source?: string;
  pc: string;
  inlined?: true;
  interrupted?: true;
}
