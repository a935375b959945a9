import { colour, Drawing, FAINT } from "../../formats/pictures/drawing.ts";
import type { Picture } from "../../formats/pictures/picture.ts";

const COLUMNS = 600;
const MARGIN = 8;
const LANE = { label: 16, plot: 64, gap: 10 };
const INKS = [0xb3a4ff, 0x4ade91, 0xffc857, 0xff8f9f, 0x6cc5ff].map(colour);

/** Samples one expression over a range of frames, in memory that does not grow with the range. */
export class Series {
  first = Number.NaN;
  last = Number.NaN;
  changeCount = 0;
  readonly changes: [frame: number, value: number][] = [];
  readonly low = new Array<number>(COLUMNS).fill(Number.POSITIVE_INFINITY);
  readonly high = new Array<number>(COLUMNS).fill(Number.NEGATIVE_INFINITY);

  constructor(
    readonly expression: string,
    private readonly span: { from: number; to: number },
    private readonly maxChanges: number,
  ) {}

  get min(): number {
    return Math.min(...this.low);
  }

  get max(): number {
    return Math.max(...this.high);
  }

  get report() {
    const { expression, first, last, min, max, changeCount, changes } = this;
    const truncated = changeCount > changes.length || undefined;
    return { expression, first, last, min, max, changeCount, changes, truncated };
  }

  add(frame: number, value: number): void {
    const { from, to } = this.span;
    const before = frame === from ? value : this.last;
    if (frame === from) this.first = value;
    if (!Object.is(before, value) && ++this.changeCount <= this.maxChanges) this.changes.push([frame, value]);
    this.last = value;
    const columnOf = (at: number) => Math.floor(((at - from) / (to - from + 1)) * COLUMNS);
    const start = columnOf(frame);
    for (let column = start; column < Math.max(start + 1, columnOf(frame + 1)); column++) {
      for (const sample of column === start ? [before, value] : [value]) {
        if (sample < (this.low[column] as number)) this.low[column] = sample;
        if (sample > (this.high[column] as number)) this.high[column] = sample;
      }
    }
  }
}

/** Draws each series in a lane of its own, on its own scale. */
export function drawChart(all: Series[], { from, to }: { from: number; to: number }): Picture {
  const laneHeight = LANE.label + LANE.plot + LANE.gap;
  const chart = new Drawing(COLUMNS + MARGIN * 2, all.length * laneHeight + MARGIN + LANE.label);
  for (const [lane, { expression, low, high, min, max }] of all.entries()) {
    const ink = INKS[lane % INKS.length] as number;
    const top = MARGIN + lane * laneHeight + LANE.label;
    const yOf = (value: number) =>
      top + 2 + (max === min ? 0.5 : (max - value) / (max - min)) * (LANE.plot - 6);
    chart.text(`${expression.slice(0, 45)}: ${min} to ${max}`, MARGIN, top - LANE.label + 2, { ink });
    chart.outline(MARGIN - 1, top, COLUMNS + 2, LANE.plot, FAINT);
    for (const [column, least] of low.entries()) {
      const most = high[column] as number;
      if (least <= most) chart.fill(MARGIN + column, yOf(most), 1, yOf(least) - yOf(most) + 2, ink);
    }
  }
  for (const part of [0, 0.25, 0.5, 0.75, 1]) {
    const label = `${part === 0 ? "frame " : ""}${Math.round(from + (to - from) * part)}`;
    chart.text(label, MARGIN + (COLUMNS - label.length * 8) * part, chart.height - LANE.label - 2);
  }
  return chart;
}
