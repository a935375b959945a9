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
  const url = useMemo(() => URL.createObjectURL(new Blob([bytes as BlobPart], { type })), [bytes, type]);
  useEffect(() => () => URL.revokeObjectURL(url), [url]);
  return <img class="picture" src={url} alt={alt} loading="lazy" />;
}
