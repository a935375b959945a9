import { dollars } from "../../../worker/base/hex.ts";
import type { Facts, GraphicsItem } from "../../../worker/features/graphics/inspector/figures.ts";
import { Button } from "../../ui/controls.tsx";
import type { PanelProps } from "../common/panel-props.ts";
import { goToWriter } from "../debugger/moves.ts";
import { Pixels } from "./figure.tsx";

function Fact({ machine, value }: PanelProps & { value: NonNullable<Facts[string]> }) {
  if (typeof value !== "object") return <>{value}</>;
  const text = `${value.region}+${dollars(value.offset, 4)}`;
  return (
    <Button class="link" title="Who wrote this?" onClick={() => goToWriter(machine, value)}>
      {text}
    </Button>
  );
}

export function Details({ machine, findings }: PanelProps & { findings?: GraphicsItem[] }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section class="findings" aria-label="Details" tabIndex={0}>
      <p class={findings?.length ? "unseen" : "quiet"} role="status">
        {findings
          ? (findings[0]?.title ?? "Nothing is here.")
          : "Point at the picture for details. A click or the arrow keys keep them here. An address leads to the code that wrote it."}
      </p>
      {findings?.map(({ title, picture, facts }, at) => (
        <article key={at}>
          <Pixels picture={picture} />
          <h3>{title}</h3>
          <dl>
            {Object.entries(facts).map(
              ([name, value]) =>
                value !== undefined && (
                  <div key={name}>
                    <dt>{name}</dt>
                    <dd>
                      <Fact machine={machine} value={value} />
                    </dd>
                  </div>
                ),
            )}
          </dl>
        </article>
      ))}
    </section>
  );
}
