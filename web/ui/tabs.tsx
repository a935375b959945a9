import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

interface Props {
  label: string;
  /** Each tab's label, by its id. */
  tabs: Record<string, string>;
  chosen: Signal<string>;
  children: ComponentChildren;
}

export function Tabs({ label, tabs, chosen, children }: Props) {
  const prefix = useId();
  const ids = Object.keys(tabs);
  const current = ids.includes(chosen.value) ? chosen.value : (ids[0] as string);
  const move = ({ key }: KeyboardEvent) => {
    const step = STEPS[key];
    if (!step) return;
    chosen.value = ids.at((ids.indexOf(current) + step) % ids.length) as string;
    document.getElementById(prefix + chosen.value)?.focus();
  };
  return (
    <>
      <div class="tabs" role="tablist" aria-label={label} onKeyDown={move}>
        {ids.map((id) => (
          <button
            key={id}
            id={prefix + id}
            type="button"
            role="tab"
            aria-selected={id === current}
            tabIndex={id === current ? 0 : -1}
            onClick={() => (chosen.value = id)}
          >
            {tabs[id]}
          </button>
        ))}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <div class="tab-panel" role="tabpanel" tabIndex={0} aria-labelledby={prefix + current}>
        {children}
      </div>
    </>
  );
}
