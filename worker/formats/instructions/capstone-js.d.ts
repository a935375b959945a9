declare module "@alexaltea/capstone-js" {
  interface Capstone {
    /** Throws if the bytes start with no instruction. */
    disasm(bytes: Uint8Array, address: number, count: number): { mnemonic: string; op_str: string }[];
  }

  export default function load(options: { locateFile(name: string, folder: string): string }): Promise<{
    ARCH_ARM: number;
    MODE_ARM: number;
    MODE_THUMB: number;
    Capstone: new (architecture: number, mode: number) => Capstone;
  }>;
}
