import { useSignal } from "@preact/signals";
import type { ResultOf } from "../../../worker/base/calls/declare.ts";
import { dollars } from "../../../worker/base/hex.ts";
import type { listEvents } from "../../../worker/features/debugger/events/list-events.ts";
import { type Plot, plotOf, pointOf } from "../../../worker/features/debugger/events/plot.ts";
import { Picture } from "../../ui/picture.tsx";
import { attempt } from "../../ui/toasts.tsx";

export type FrameView = ResultOf<typeof listEvents>;
export type EventRow = FrameView["events"][number];

/** The pointer finds an event within this many pixels of the screen. */
const REACH = 12;
const SCANLINES_A_LABEL = 40;

const placeOf = (plot: Plot, { scanline, dot }: EventRow) =>
  scanline === null || dot === null ? undefined : pointOf(plot, { scanline, dot });

function describe({ kind, name, address, value, length = 1, via, count }: EventRow): string {
  if (kind === "interrupt") return name ? `Interrupt: ${name}` : "Interrupt";
  if (kind === "dma") return `${name} starts`;
  const what = typeof value === "number" ? ` ${dollars(value, 2 * length)}` : "";
  const register = name ? `${name} (${address})` : address;
  const access = kind === "write" ? `Write${what} to ${register}` : `Read${what} from ${register}`;
  return [access, via && `by ${via}`, count && `the first of ${count}`].filter(Boolean).join(", ");
}

function Details({ event }: { event: EventRow }) {
  const { scanline, dot, cycle, pc, symbol, source } = event;
  return (
    <>
      <strong>{describe(event)}</strong>
      <span>
        {scanline === null ? "The display is off" : `Scanline ${scanline}, dot ${dot}`} · cycle{" "}
        {cycle.toLocaleString("en")}
      </span>
      <span class="mono">{[pc, symbol, source].filter(Boolean).join(" · ")}</span>
    </>
  );
}

/** Returns the index of the event that a key moves to. Up and down go to the neighbouring scanline that has any. */
function moved(events: EventRow[], from: number, key: string): number | undefined {
  const isOtherLine = ({ scanline }: EventRow) => scanline !== events[from]?.scanline;
  const moves: Record<string, () => number> = {
    ArrowLeft: () => Math.max(0, from - 1),
    ArrowRight: () => Math.min(events.length - 1, from + 1),
    ArrowUp: () => events.findLastIndex((event, at) => at < from && isOtherLine(event)),
    ArrowDown: () => events.findIndex((event, at) => at > from && isOtherLine(event)),
    Home: () => 0,
    End: () => events.length - 1,
  };
  const to = moves[key]?.();
  return to === -1 ? from : to;
}

/** The tool's picture without its labels, which would be too small in a panel. */
export function EventPlot({
  view: { events, shape, images },
  goTo,
}: {
  view: FrameView;
  goTo(event: EventRow): unknown;
}) {
  const plot = plotOf(shape);
  const [pointed, chosen] = [useSignal(-1), useSignal(-1)];
  const event = events[pointed.value] ?? events[chosen.value];
  const cursor = event && placeOf(plot, event);

  const nearest = ({ currentTarget, clientX, clientY }: MouseEvent) => {
    const shown = (currentTarget as Element).getBoundingClientRect();
    const scale = plot.width / shown.width;
    const [x, y] = [plot.x + (clientX - shown.x) * scale, plot.y + (clientY - shown.y) * scale];
    let best = { at: -1, distance: REACH * scale };
    for (const [at, other] of events.entries()) {
      const place = placeOf(plot, other);
      const distance = place ? Math.hypot(place.x - x, place.y - y) : Number.POSITIVE_INFINITY;
      if (distance < best.distance) best = { at, distance };
    }
    return best.at;
  };
  const choose = (at: number) => {
    const target = events[at];
    chosen.value = at;
    if (target) void attempt(() => goTo(target));
  };
  const onKeyDown = (press: KeyboardEvent) => {
    if (press.altKey || press.ctrlKey || press.metaKey) return;
    const to = moved(events, chosen.value, press.key);
    if (to === undefined && press.key !== "Enter") return;
    press.preventDefault();
    pointed.value = -1;
    if (to === undefined) choose(chosen.value);
    else chosen.value = to;
  };
  const percent = (length: number, of: number) => `${(100 * length) / of}%`;
  const labels = Array.from(
    { length: Math.ceil(shape.scanlines / SCANLINES_A_LABEL) },
    (_, nth) => nth * SCANLINES_A_LABEL,
  );
  return (
    <>
      <div class="events-frame">
        {labels.map((scanline) => (
          <span key={scanline} aria-hidden="true" style={{ top: percent(scanline, shape.scanlines) }}>
            {scanline}
          </span>
        ))}
        <div
          class="events-plot"
          role="application"
          aria-label="The frame's events. Arrow keys choose one, and Enter goes to its instruction."
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys work it
          tabIndex={0}
          style={{ aspectRatio: plot.width / plot.height }}
          onPointerMove={(move) => (pointed.value = nearest(move))}
          onPointerLeave={() => (pointed.value = -1)}
          onClick={(click) => choose(nearest(click))}
          onKeyDown={onKeyDown}
        >
          <div
            style={{
              width: percent(plot.pictureWidth, plot.width),
              margin: `${percent(-plot.y, plot.width)} ${percent(-plot.x, plot.width)}`,
            }}
          >
            {images[0] && <Picture bytes={images[0].bytes} alt="" />}
          </div>
          {cursor && (
            <svg viewBox={`${plot.x} ${plot.y} ${plot.width} ${plot.height}`} aria-hidden="true">
              <path d={`M${plot.x} ${cursor.y}h${plot.width}`} />
              <circle cx={cursor.x} cy={cursor.y} r={12} />
            </svg>
          )}
        </div>
      </div>
      <p class="events-details" role="status">
        {event ? (
          <Details event={event} />
        ) : (
          <span class="quiet">Point at a mark to see what it is, and click it to go to its instruction.</span>
        )}
      </p>
    </>
  );
}
