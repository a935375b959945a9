import crc32 from "crc-32";
import { useEffect, useMemo } from "preact/hooks";

export function Picture({
  bytes,
  type = "image/png",
  alt,
}: {
  bytes: Uint8Array;
  type?: string;
  alt: string;
}) {
  // The same picture often arrives again as a copy, and a new URL would make it flicker.
  const identity = useMemo(() => crc32.buf(bytes), [bytes]);
  const url = useMemo(() => URL.createObjectURL(new Blob([bytes as BlobPart], { type })), [identity, type]);
  useEffect(() => () => URL.revokeObjectURL(url), [url]);
  return <img class="picture" src={url} alt={alt} loading="lazy" />;
}
