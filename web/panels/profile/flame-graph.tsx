import { useSignal } from "@preact/signals";
import { useMemo, useRef } from "preact/hooks";
import type { Branch } from "../../../worker/features/debugger/profile/report.ts";
import { counted } from "../../ui/format.ts";
import { type Bar, layOut, neighbour } from "./flame-layout.ts";

const ROW_PIXELS = 24;

/** A routine has the same hue wherever it is. Interrupts are warm, and the rest are near the page's accent. */
function hueOf({ branch, path }: Bar): number {
  const spread = [...branch.name].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 61, 0);
  return (path[1]?.interrupt ? 35 : 255) + spread;
}

function describe({ cycles, totalCycles, calls }: Branch, all: number): string {
  const share = ((totalCycles / (all || 1)) * 100).toFixed(1);
  const own = `${counted(totalCycles, "cycle")} (${share}% of the time), ${cycles.toLocaleString("en")} of its own`;
  return calls > 0 ? `${own}, in ${counted(calls, "call")}` : own;
}

/** Each bar is a routine, under the one that called it. `cycles` is all the time, idle time included. */
export function FlameGraph({ name, tree, cycles }: { name: string; tree: Branch[]; cycles: number }) {
  const root = useMemo((): Branch => {
    const totalCycles = tree.reduce((sum, branch) => sum + branch.totalCycles, 0);
    return { name, calls: 0, cycles: 0, totalCycles, callees: tree };
  }, [name, tree]);
  const zoom = useSignal([root]);
  const [focused, hovered] = [useSignal(root), useSignal<Branch | undefined>(undefined)];
  const bars = useMemo(() => layOut(zoom.value), [zoom.value]);
  const graph = useRef<HTMLFieldSetElement>(null);
  const tabStop = bars.find(({ branch }) => branch === focused.value) ?? bars[0];
  const told = hovered.value ?? tabStop?.branch ?? root;
  const rows = bars.reduce((most, { path }) => Math.max(most, path.length), 0);

  const onKeyDown = (event: KeyboardEvent, bar: Bar) => {
    if (event.key === "Escape") zoom.value = [root];
    if (!event.key.startsWith("Arrow")) return;
    event.preventDefault();
    hovered.value = undefined;
    graph.current?.querySelectorAll("button")[bars.indexOf(neighbour(bars, bar, event.key) ?? bar)]?.focus();
  };
  return (
    <>
      <p class="flame-detail">
        <b class="mono">{told.name}</b>{" "}
        <span class="quiet">{[told.interrupt && "interrupt", told.source].filter(Boolean).join(", ")}</span>
        <br />
        {describe(told, cycles)}
      </p>
      <fieldset
        ref={graph}
        class="flame-graph"
        aria-label="Flame graph. The arrows move, Enter zooms in, and Escape zooms out"
        style={{ height: `${rows * ROW_PIXELS}px` }}
        onPointerLeave={() => (hovered.value = undefined)}
      >
        {bars.map((bar) => (
          <button
            key={bar.path.map((branch, depth) => bar.path[depth - 1]?.callees.indexOf(branch)).join()}
            type="button"
            class={bar.path.length < zoom.value.length ? "above" : ""}
            tabIndex={bar === tabStop ? 0 : -1}
            aria-label={`${bar.branch.name}: ${describe(bar.branch, cycles)}`}
            style={{
              left: `${bar.left * 100}%`,
              width: `${bar.width * 100}%`,
              top: `${(bar.path.length - 1) * ROW_PIXELS}px`,
              height: `${ROW_PIXELS}px`,
              "--hue": hueOf(bar),
            }}
            onClick={() => (zoom.value = bar.path)}
            onFocus={() => (focused.value = bar.branch)}
            onPointerMove={() => (hovered.value = bar.branch)}
            onKeyDown={(event) => onKeyDown(event, bar)}
          >
            {bar.branch.name}
          </button>
        ))}
      </fieldset>
    </>
  );
}
