const AGO = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
const UNITS = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
] as const;

export function ago(at: number): string {
  const elapsed = Date.now() - at;
  const unit = UNITS.find(([, ms]) => elapsed >= ms);
  return unit ? AGO.format(-Math.floor(elapsed / unit[1]), unit[0]) : "just now";
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Respells the numbers that a tool gave in hex, as the page shows them. */
export const inDollars = (text: string) => text.replace(/\b0x/g, "$");

/** Respells hex that was typed with "$", "0x" or neither, as `Number` and the tools read it. */
export const typedHex = (text: string) => `0x${text.trim().replace(/^(\$|0x)/i, "")}`;

export function storageSize(bytes: number): string {
  const [unit, size] = bytes >= 1e9 ? ["gigabyte", 1e9] : ["megabyte", 1e6];
  return (bytes / size).toLocaleString("en", { style: "unit", unit, maximumFractionDigits: 1 });
}
