const latin1 = new TextDecoder("latin1");

/** Whether `bytes` holds `expected`, ASCII text or byte values, at an offset. */
export function holds(bytes: Uint8Array, offset: number, expected: string | readonly number[]): boolean {
  const values =
    typeof expected === "string" ? Array.from(expected, (letter) => letter.charCodeAt(0)) : expected;
  return values.every((value, at) => bytes[offset + at] === value);
}

/** A fixed-width text field of a ROM header, up to its first NUL, with runs of padding made one space. */
export function headerText(bytes: Uint8Array, offset: number, length: number): string {
  const [text = ""] = latin1.decode(bytes.subarray(offset, offset + length)).split("\0");
  return text.replace(/[^\x21-\x7e]+/g, " ").trim();
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function equalBytes(a: Uint8Array, b: Uint8Array): boolean {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}
