import { transfer } from "comlink";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Platform } from "../../../worker/platforms/contract/platform.ts";
import { platformById } from "../../../worker/platforms/index.ts";
import { preference } from "../../ui/preference.ts";
import { attempt } from "../../ui/toasts.tsx";
import type { MachineHandle } from "../../workspace/machine-handle.ts";

export const scaling = preference<"fit" | "integer">("scaling", "fit");
export const shape = preference<"console" | "square">("shape", "console");

interface Size {
  width: number;
  height: number;
}

/** A game may show more or fewer lines than usual, or interlace them, and a Lynx can be held upright. */
function aspectOf({ width, height }: Size, usual: Platform["screen"]): number {
  if (shape.value === "square" || (width === usual.height && height === usual.width)) return width / height;
  const lines = height / Math.max(1, Math.round(height / usual.height));
  return (usual.aspect * usual.height) / lines;
}

/** The machine's Worker draws here itself. A canvas can be handed over only once, so each Worker gets a new one. */
export function Screen({ machine }: { machine: MachineHandle }) {
  const holder = useRef<HTMLDivElement>(null);
  const worker = machine.worker.value;
  const usual = platformById(machine.run.platform).screen;
  const [size, setSize] = useState<Size>(usual);
  useEffect(() => void attempt(() => machine.use((service) => service.ping())), [machine]);
  useLayoutEffect(() => {
    if (!worker) return;
    const canvas = Object.assign(document.createElement("canvas"), {
      width: usual.width,
      height: usual.height,
    });
    const offscreen = canvas.transferControlToOffscreen();
    const observer = new MutationObserver(() => setSize({ width: canvas.width, height: canvas.height }));
    observer.observe(canvas, { attributeFilter: ["width", "height"] });
    holder.current?.replaceChildren(canvas);
    worker.tell((service) => service.attachCanvas(transfer(offscreen, [offscreen])));
    return () => {
      observer.disconnect();
      worker.tell((service) => service.attachCanvas(null));
    };
  }, [worker]);
  return (
    <div
      ref={holder}
      class={`screen ${scaling.value}`}
      role="img"
      aria-label={`The screen of ${machine.run.title}`}
      style={{ "--aspect": aspectOf(size, usual), "--lines": `${size.height / devicePixelRatio}px` }}
    />
  );
}
