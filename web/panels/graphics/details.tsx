import { dollars } from "../../../worker/base/hex.ts";
import type { Facts, GraphicsItem } from "../../../worker/features/graphics/inspector/figures.ts";
import { Button } from "../../ui/controls.tsx";
import type { MachineHandle } from "../../workspace/machine-handle.ts";
import type { PanelProps } from "../common/panel-props.ts";
import { goToWriter } from "../debugger/moves.ts";
import { askOrigin } from "../origin/inquiry.ts";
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

const MID_FRAME =
  "The game changes the video chip while the picture is drawn, and this follows the bytes that are there afterwards. To follow what one line was drawn with, click it under Pixels.";

export function askAbout(
  machine: MachineHandle,
  { title, parts = [], pixel }: GraphicsItem,
  isMidFrame = false,
) {
  if (pixel) return askOrigin(machine, { title, subjects: [{ at: [pixel.x, pixel.y] }] });
  return askOrigin(machine, { title, subjects: parts, caveat: isMidFrame ? MID_FRAME : undefined });
}

interface Props extends PanelProps {
  findings?: GraphicsItem[] | undefined;
  isMidFrame: boolean | undefined;
}

export function Details({ machine, findings, isMidFrame }: Props) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section class="findings" aria-label="Details" tabIndex={0}>
      <p class={findings?.length ? "unseen" : "quiet"} role="status">
        {findings
          ? (findings[0]?.title ?? "Nothing is here.")
          : "Point at the picture for details. A click or the arrow keys keep them here. An address leads to the code that wrote it."}
      </p>
      {findings?.map((item, at) => (
        <article key={at}>
          <Pixels picture={item.picture} />
          <div class="row spread">
            <h3>{item.title}</h3>
            {(item.pixel || item.parts?.[0]) && (
              <Button class="link" onClick={() => askAbout(machine, item, isMidFrame)}>
                Where did this come from?
              </Button>
            )}
          </div>
          <dl>
            {Object.entries(item.facts).map(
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
