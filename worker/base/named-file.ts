export interface NamedFile {
  name: string;
  bytes: Uint8Array;
}

export function extensionOf(name: string): string {
  return /\.([^./\\]+)$/.exec(name)?.[1]?.toLowerCase() ?? "";
}
