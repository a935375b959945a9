import { useEffect, useRef } from "preact/hooks";
import type { Box, Figure, FigurePoint } from "../../../worker/features/graphics/inspector/figures.ts";
import type { Picture } from "../../../worker/formats/pictures/picture.ts";

const ARROWS: Record<string, [x: number, y: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  PageUp: [0, -8],
  PageDown: [0, 8],
  Home: [-Infinity, 0],
  End: [Infinity, 0],
};

export function Pixels({ picture }: { picture: Picture }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { width, height, pixels } = picture;
  useEffect(() => {
    const image = new ImageData(new Uint8ClampedArray(pixels.buffer), width, height);
    canvas.current?.getContext("2d")?.putImageData(image, 0, 0);
  }, [picture]);
  return <canvas ref={canvas} class="picture" width={width} height={height} />;
}

const pathOf = (boxes: Box[] = []) =>
  boxes.map(({ x, y, width, height }) => `M${x} ${y}h${width}v${height}h${-width}z`).join("");

export type ChosenBy = "pointer" | "arrow" | "enter";

interface Props {
  figure: Figure;
  /** Without a zoom, the figure fills the panel's width. */
  zoom: number | undefined;
  hasRules: boolean;
  chosen: FigurePoint | undefined;
  /** The box around the part that the details describe. */
  highlight: Box | undefined;
  point(spot: FigurePoint | undefined): void;
  choose(spot: FigurePoint | undefined, by: ChosenBy): void;
}

export function FigureView({ figure, zoom, hasRules, chosen, highlight, point, choose }: Props) {
  const { name, picture, step, rules, marks, labels = [], labelSize } = figure;
  const { width, height } = picture;
  const own = chosen?.figure === name ? chosen : undefined;
  const cursor = useRef<SVGRectElement>(null);
  const within = (x: number, y: number): FigurePoint => ({
    figure: name,
    x: Math.max(0, Math.min(width - 1, Math.floor(x))),
    y: Math.max(0, Math.min(height - 1, Math.floor(y))),
  });
  const spotOf = ({ currentTarget, clientX, clientY }: MouseEvent) => {
    const shown = (currentTarget as Element).getBoundingClientRect();
    return within(((clientX - shown.x) * width) / shown.width, ((clientY - shown.y) * height) / shown.height);
  };
  const move = (event: KeyboardEvent) => {
    if (event.key === "Escape") return choose(undefined, "arrow");
    if (event.key === "Enter") return choose(own, "enter");
    const arrow = ARROWS[event.key];
    if (!arrow || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const by = event.shiftKey ? { width: 1, height: 1 } : step;
    choose(own ? within(own.x + arrow[0] * by.width, own.y + arrow[1] * by.height) : within(0, 0), "arrow");
    requestAnimationFrame(() => cursor.current?.scrollIntoView({ block: "nearest", inline: "nearest" }));
  };
  return (
    <div
      class="graphics-figure"
      role="application"
      aria-label={`${name}. Arrow keys choose a part, and Enter asks where it came from.`}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys work it
      tabIndex={0}
      style={{ width: zoom && `${width * zoom}px` }}
      onPointerMove={(event) => point(spotOf(event))}
      onPointerLeave={() => point(undefined)}
      onClick={(event) => choose(spotOf(event), "pointer")}
      onKeyDown={move}
    >
      <Pixels picture={picture} />
      <svg viewBox={`0 0 ${width} ${height}`} aria-hidden="true">
        {hasRules && <path class="rules" d={pathOf(rules)} />}
        <path class="marks" d={pathOf(marks)} />
        <g font-size={labelSize}>
          {labels.map(({ x, y, text }, at) => (
            <text key={at} x={x + 0.5} y={y + 0.5}>
              {text}
            </text>
          ))}
        </g>
        {highlight &&
          ["halo", "highlight"].map((part) => <path key={part} class={part} d={pathOf([highlight])} />)}
        {own && (
          <rect ref={cursor} class={highlight ? "" : "highlight"} x={own.x} y={own.y} width={1} height={1} />
        )}
      </svg>
    </div>
  );
}
