/** Upper-case digits, at least `digits` of them. A negative number is shown as its 32 bits. */
export function hexDigits(value: number, digits = 2): string {
  return (value < 0 ? value >>> 0 : value).toString(16).toUpperCase().padStart(digits, "0");
}

/** `$1F`, as assemblers for these consoles write it. */
export function dollars(value: number, digits = 2): string {
  return `$${hexDigits(value, digits)}`;
}

/** `0x001F`, as every result gives an address: in whole bytes, and at least two of them. */
export function formatAddress(address: number): string {
  const digits = hexDigits(Math.abs(address), 4);
  return `${address < 0 ? "-" : ""}0x${digits.length % 2 ? "0" : ""}${digits}`;
}
