import { ChevronDown, ChevronUp } from "lucide-preact";
import { IconButton } from "../../ui/controls.tsx";

export interface Paged {
  /** Where the page starts, among `total` bytes. */
  offset: number;
  size: number;
  total: number;
  go(offset: number): unknown;
}

export function PageButtons({ offset, size, total, go }: Paged) {
  const [previous, next] = [Math.max(0, offset - size), offset + size];
  return (
    <>
      <IconButton
        icon={ChevronUp}
        label="Previous page"
        disabled={offset === 0}
        onClick={() => go(previous)}
      />
      <IconButton icon={ChevronDown} label="Next page" disabled={next >= total} onClick={() => go(next)} />
    </>
  );
}
