import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** Shows a machine that runs somewhere else, from the pictures that it sends. */
export function StreamedScreen({
  title,
  aspect,
  image,
}: {
  title: string;
  aspect: number;
  image: Uint8Array | undefined;
}) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const order = useRef({ asked: 0, drawn: 0 }).current;
  const [pixelShape, setPixelShape] = useState(aspect);
  // A Lynx can be held upright.
  const shown = Math.abs(pixelShape * aspect - 1) < 1e-6 ? pixelShape : aspect;
  useLayoutEffect(() => {
    if (!image) return;
    const turn = ++order.asked;
    void createImageBitmap(new Blob([image as BlobPart])).then((bitmap) => {
      if (turn > order.drawn && canvas.current) {
        order.drawn = turn;
        setPixelShape(bitmap.width / bitmap.height);
        Object.assign(canvas.current, { width: bitmap.width, height: bitmap.height })
          .getContext("2d")
          ?.drawImage(bitmap, 0, 0);
      }
      bitmap.close();
    });
  }, [image]);
  return (
    <div class="screen" role="img" aria-label={`The screen of ${title}`} style={{ "--aspect": shown }}>
      <canvas ref={canvas} />
    </div>
  );
}
