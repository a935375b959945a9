import { useEffect, useRef, useState } from "preact/hooks";
import { splitFileAndLine } from "../../../worker/base/protocol/code-location.ts";
import type { VariableRow } from "../../../worker/base/protocol/variables.ts";
import { callOn } from "../../tab/person.ts";
import { attempt } from "../../ui/toasts.tsx";
import { useAsync } from "../../ui/use-async.ts";
import type { PanelProps } from "../common/panel-props.ts";
import type { Breakpoint } from "../debugger/breakpoints.tsx";
import { type BreakpointKind, Editor, type EditorActions, type Marks } from "./editor.ts";

const ALL_LINES = 2 ** 20;

interface Props extends PanelProps {
  file: string;
  breakpoints: Breakpoint[];
  current: Marks["current"];
  /** The stack frame whose variables a hover shows. It is undefined while the game runs. */
  depth: number | undefined;
}

const kindOf = ({ log, condition }: Breakpoint): BreakpointKind =>
  log ? "log" : condition ? "condition" : "stop";

export function SourceView({ machine, file, breakpoints, current, depth }: Props) {
  const { value: loaded, error } = useAsync(
    () =>
      callOn<{ file: string; lines: Record<string, string> }>(machine, "symbols", {
        op: "source",
        name: file,
        limit: ALL_LINES,
      }),
    [machine, file],
  );
  const inFile = breakpoints.flatMap((breakpoint) => {
    const place = breakpoint.on === "pc" && !breakpoint.unbound && splitFileAndLine(breakpoint.source);
    return place && place.file === file ? [{ ...breakpoint, line: place.line }] : [];
  });
  const actions = useRef<EditorActions>(null);
  actions.current = {
    toggle: (line) =>
      attempt(async () => {
        const set = inFile.filter((breakpoint) => breakpoint.line === line);
        for (const { id } of set) await callOn(machine, "breakpoint", { op: "remove", id });
        if (set.length === 0) await callOn(machine, "breakpoint", { op: "add", address: `${file}:${line}` });
      }),
    evaluate: (expression) =>
      callOn<{ value: VariableRow }>(machine, "cpu", { op: "variables", expression, depth, limit: 1 }).then(
        ({ value }) => (value.doubt ? `${value.summary} (may be wrong: ${value.doubt})` : value.summary),
        () => undefined,
      ),
  };

  const host = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<Editor>();
  useEffect(() => {
    if (!loaded || !host.current) return;
    const opened = new Editor(host.current, loaded.file, Object.values(loaded.lines).join("\n"), {
      toggle: (line) => actions.current?.toggle(line),
      evaluate: async (expression) => actions.current?.evaluate(expression),
    });
    setEditor(opened);
    return () => opened.destroy();
  }, [loaded]);
  const shown = loaded?.file === file ? editor : undefined;
  const marked = inFile.map((breakpoint) => [breakpoint.line, kindOf(breakpoint)] as const);
  useEffect(
    () => shown?.mark({ breakpoints: new Map(marked), current }),
    [shown, JSON.stringify([marked, current])],
  );
  useEffect(() => current && shown?.reveal(current.line), [shown, current?.line]);
  return (
    <>
      {error && <p class="quiet">{error}</p>}
      <div ref={host} class="source-view" hidden={error !== undefined} />
    </>
  );
}
