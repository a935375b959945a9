import { transfer } from "comlink";
import { useLayoutEffect, useRef } from "preact/hooks";
import { platformById } from "../../worker/platforms/index.ts";
import type { Slot } from "../room/slot.ts";

/** The machine's Worker draws here itself. A canvas can be handed over only once, so each Worker gets a new one. */
export function Screen({ slot }: { slot: Slot }) {
  const holder = useRef<HTMLDivElement>(null);
  const worker = slot.worker.value;
  const { aspect, height } = platformById(slot.run.platform).screen;
  useLayoutEffect(() => {
    if (!worker) return;
    const canvas = document.createElement("canvas");
    const offscreen = canvas.transferControlToOffscreen();
    holder.current?.replaceChildren(canvas);
    worker.tell((service) => service.attachCanvas(transfer(offscreen, [offscreen])));
    return () => worker.tell((service) => service.attachCanvas(null));
  }, [worker]);
  return (
    <div
      ref={holder}
      class="screen"
      role="img"
      aria-label={`The screen of ${slot.run.title}`}
      style={{ "--aspect": aspect, "--lines": `${height}px` }}
    />
  );
}
