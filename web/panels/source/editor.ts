/** A read-only CodeMirror with a gutter of breakpoints, a marked line, and values on hover. */
import { cpp } from "@codemirror/lang-cpp";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { gas } from "@codemirror/legacy-modes/mode/gas";
import { z80 } from "@codemirror/legacy-modes/mode/z80";
import { search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension, RangeSet } from "@codemirror/state";
import {
  Decoration,
  EditorView,
  GutterMarker,
  gutterLineClass,
  hoverTooltip,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";

export type BreakpointKind = "stop" | "condition" | "log";

export interface Marks {
  breakpoints: Map<number, BreakpointKind>;
  /** `isCaller` is set for the line of a stack frame that waits for a call. */
  current?: { line: number; isCaller: boolean } | undefined;
}

export interface EditorActions {
  toggle(line: number): void;
  /** Resolves to undefined if the text has no value. */
  evaluate(expression: string): Promise<string | undefined>;
}

const EXPRESSION = /[A-Za-z_]\w*(\.\w+|->\w+|\[\w+\])*/g;

const COLOURS = HighlightStyle.define([
  { tag: [tags.keyword, tags.processingInstruction], color: "var(--accent-text)" },
  { tag: tags.comment, color: "var(--quiet)", fontStyle: "italic" },
  { tag: [tags.string, tags.character, tags.number], color: "var(--good)" },
  { tag: tags.typeName, color: "light-dark(#8a4b00, #f0b866)" },
]);

const THEME = EditorView.theme({
  "&": { height: "100%", fontSize: "12px", backgroundColor: "var(--page)" },
  ".cm-scroller": { fontFamily: "var(--mono)", scrollbarWidth: "thin" },
  ".cm-gutters": { backgroundColor: "var(--page)", color: "var(--quiet)", borderColor: "var(--line)" },
  ".cm-lineNumbers .cm-gutterElement": { position: "relative", paddingLeft: "20px", cursor: "pointer" },
  ".cm-lineNumbers .cm-gutterElement:is(:hover, .breakpoint)::before": {
    content: '""',
    position: "absolute",
    inset: "3px auto auto 5px",
    width: "10px",
    height: "10px",
    borderRadius: "50%",
    backgroundColor: "#e5484d",
  },
  ".cm-lineNumbers .cm-gutterElement:not(.breakpoint)::before": { opacity: "0.35" },
  ".cm-lineNumbers .cm-gutterElement.breakpoint.condition::before": { backgroundColor: "#e58f00" },
  ".cm-lineNumbers .cm-gutterElement.breakpoint.log::before": {
    borderRadius: "0",
    rotate: "45deg",
    scale: "0.8",
  },
  ".current": { backgroundColor: "var(--changed)" },
  ".caller": { backgroundColor: "var(--tint)" },
  ".cm-tooltip, .cm-panels": {
    backgroundColor: "var(--raised)",
    color: "var(--text)",
    borderColor: "var(--line)",
  },
  ".cm-tooltip": { maxWidth: "22rem", padding: "2px 6px", fontFamily: "var(--mono)" },
  ".cm-button, .cm-textfield": { background: "var(--surface)", color: "var(--text)" },
});

class BreakpointMarker extends GutterMarker {
  constructor(kind: BreakpointKind) {
    super();
    this.elementClass = `breakpoint ${kind}`;
  }
}

/** Assemblers for the 8-bit CPUs start a comment with a semicolon, and GNU's does not. */
function languageOf(file: string, text: string): Extension {
  if (/\.(c|h|cc|cpp|hpp)$/i.test(file)) return cpp();
  return StreamLanguage.define(/^\s*;|\s;\s/m.test(text) ? z80 : gas);
}

function hover({ evaluate }: EditorActions): Extension {
  return hoverTooltip(async ({ state }, position) => {
    const { from, text } = state.doc.lineAt(position);
    const column = position - from;
    const match = [...text.matchAll(EXPRESSION)].find(
      ({ index, 0: found }) => index <= column && column <= index + found.length,
    );
    if (!match) return null;
    // Over `hero` in `hero.at.x`, it shows `hero`.
    const end = column + (/^\w*\]?/.exec(text.slice(column))?.[0].length ?? 0);
    const expression = text.slice(match.index, end);
    const value = await evaluate(expression);
    const dom = Object.assign(document.createElement("div"), { textContent: `${expression} = ${value}` });
    return value === undefined
      ? null
      : { pos: from + match.index, end: from + end, above: true, create: () => ({ dom }) };
  });
}

export class Editor {
  readonly #view: EditorView;
  readonly #marks = new Compartment();

  /** In a shadow root CodeMirror adds no style element, which a public relay's content policy would refuse. */
  constructor(host: HTMLElement, file: string, text: string, actions: EditorActions) {
    const root = host.shadowRoot ?? host.attachShadow({ mode: "open" });
    const toggleAt = ({ state }: EditorView, position: number) => {
      actions.toggle(state.doc.lineAt(position).number);
      return true;
    };
    this.#view = new EditorView({
      root,
      parent: root,
      doc: text,
      extensions: [
        EditorState.readOnly.of(true),
        EditorView.contentAttributes.of({
          "aria-label": `The source of ${file}`,
          inputmode: "none",
          tabindex: "0",
        }),
        lineNumbers({ domEventHandlers: { click: (view, { from }) => toggleAt(view, from) } }),
        keymap.of([
          { key: "F9", run: (view) => toggleAt(view, view.state.selection.main.head) },
          ...searchKeymap,
        ]),
        search({ top: true }),
        languageOf(file, text),
        syntaxHighlighting(COLOURS),
        THEME,
        hover(actions),
        this.#marks.of([]),
      ],
    });
  }

  mark({ breakpoints, current }: Marks): void {
    const markers = [...breakpoints].map(([line, kind]) =>
      new BreakpointMarker(kind).range(this.#startOf(line)),
    );
    const decoration = Decoration.line({ class: current?.isCaller ? "caller" : "current" });
    const effects = this.#marks.reconfigure([
      gutterLineClass.of(RangeSet.of(markers, true)),
      EditorView.decorations.of(Decoration.set(current ? decoration.range(this.#startOf(current.line)) : [])),
    ]);
    this.#view.dispatch({ effects });
  }

  reveal(line: number): void {
    const anchor = this.#startOf(line);
    const effects = EditorView.scrollIntoView(anchor, { y: "nearest", yMargin: 60 });
    this.#view.dispatch({ selection: { anchor }, effects });
  }

  destroy(): void {
    this.#view.destroy();
  }

  #startOf(line: number): number {
    const { doc } = this.#view.state;
    return doc.line(Math.max(1, Math.min(line, doc.lines))).from;
  }
}
