/** Tells an instruction's intended reads from the dummy reads that a 6502 makes in its other cycles. */
import { HUC6280, NMOS } from "./6502-opcodes.ts";

interface StateAfter {
  x: number;
  y: number;
  /** The stack pointer as a bus address, before any interrupt that followed. */
  sp: number;
  readByte(address: number): number;
}

const STORES = /^(st[axyz]|sax|sh[axy]|tas)$/;
const BLOCK_MOVES = /^t(ii|dd|in|ia|ai)$/;
/** After the HuC6280's `set`, these work on the zero page at X and not on A. */
const [SET, TAKE_T_FLAG] = [0xf4, /^(adc|and|eor|ora)$/];
const BREAK_VECTOR = { 6502: 0xfffe, huc6280: 0xfff6 };

/** Lists the intended reads, apart from fetches. It gives undefined for a block move, whose every read is intended. */
export function intendedReads(
  set: "6502" | "huc6280",
  { pc, bytes }: { pc: number; bytes: Uint8Array },
  { x, y, sp, readByte }: StateAfter,
): number[] | undefined {
  const syntax = (set === "huc6280" ? HUC6280 : NMOS)[bytes[0] as number] ?? "nop";
  const name = syntax.slice(0, 3);
  if (BLOCK_MOVES.test(name)) return undefined;
  const pulled = name.startsWith("pl") ? 1 : ({ rts: 2, rti: 3 }[name] ?? 0);
  if (pulled > 0) return Array.from({ length: pulled }, (_, at) => (sp & ~0xff) | ((sp - at) & 0xff));
  if (name === "brk") return [BREAK_VECTOR[set], BREAK_VECTOR[set] + 1];

  const inZeroPage = (offset: number) => (set === "huc6280" ? 0x2000 : 0) + (offset & 0xff);
  const usesFlag = set === "huc6280" && TAKE_T_FLAG.test(name) && readByte(pc - 1) === SET;
  const reads = usesFlag ? [inZeroPage(x)] : [];
  const [form] = /\(?[ZWP](,x)?\)?(,y)?/.exec(syntax) ?? [];
  if (!form) return reads;

  // The mask of `tst` comes before its address.
  const [low = 0, high = 0] = bytes.subarray(name === "tst" ? 2 : 1);
  const index = form.includes(",x") ? x : form.includes(",y") ? y : 0;
  let address = form.includes("Z") ? inZeroPage(low + index) : (low + high * 256 + index) & 0xffff;
  // The NMOS chip does not carry into the high byte of a jump's pointer.
  if (name === "jmp")
    return [address, set === "6502" ? (address & ~0xff) | ((address + 1) & 0xff) : address + 1];
  if (form.startsWith("(")) {
    const [before, after] = form.includes(",x") ? [x, 0] : [0, index];
    const [first, second] = [inZeroPage(low + before), inZeroPage(low + before + 1)];
    reads.push(first, second);
    address = (readByte(first) + readByte(second) * 256 + after) & 0xffff;
  }
  return STORES.test(name) ? reads : [...reads, address];
}
