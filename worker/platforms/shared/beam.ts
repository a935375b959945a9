import type { Beam, FrameShape } from "../../cores/instrumentation/description.ts";

/**
 * Where the beam is, so many dots after the start of a scanline. A core moves on to the next line only between
 * instructions, so `dots` may lie beyond either end of the one that it names.
 */
export function beamAt(scanline: number, dots: number, shape: Pick<FrameShape, "scanlines" | "dots">): Beam {
  const whole = shape.scanlines * shape.dots;
  const position = (((scanline * shape.dots + Math.floor(dots)) % whole) + whole) % whole;
  return { scanline: Math.floor(position / shape.dots), dot: position % shape.dots };
}
