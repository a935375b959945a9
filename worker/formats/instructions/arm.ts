/** Capstone writes the text. It knows later architectures too, so armv4t.ts says what is an instruction. */
import { armBehaviour, type Behaviour, thumbBehaviour } from "./armv4t.ts";
import { type ArmPrinter, loadArmPrinter } from "./capstone.ts";
import type { Decoder } from "./instruction.ts";
import { type DecodeResult, decoder, hex, type Reader, signed, signedHex } from "./reader.ts";

const PREFIX = "0x";
/** The top five bits of the halves of Thumb's BL. */
const [BL_FIRST, BL_SECOND] = [0b11110, 0b11111];

const targetText = (reader: Reader, target: number) => reader.target(target, hex(target, 8, PREFIX));

/** The CPU runs the halves of a BL as two instructions, and only the second one jumps. */
function longBranch(reader: Reader, half: number): DecodeResult {
  const lowOffset = (second: number) => (second & 0x7ff) * 2;
  if (half >> 11 === BL_SECOND) return { text: `bl lr+${hex(lowOffset(half), 1, PREFIX)}`, flow: "call" };
  const highOffset = signed(half, 11) * 0x1000;
  if ((reader.bytes[3] ?? 0) >> 3 !== BL_SECOND)
    return { text: `add lr, pc, #${signedHex(highOffset, 1, PREFIX)}`, flow: "next" };
  const target = (reader.address + 4 + highOffset + lowOffset(reader.take(2))) >>> 0;
  return { text: `bl ${targetText(reader, target)}`, flow: "next" };
}

function withNames(text: string, reader: Reader, { target, operand, ...behaviour }: Behaviour): DecodeResult {
  const label = target === undefined ? "" : targetText(reader, target);
  const literal = operand === undefined ? "" : reader.operand(operand, "");
  if (label) return { ...behaviour, text: text.replace(/#\S+$/, () => label) };
  return { ...behaviour, text: literal ? text.replace(/\[pc[^\]]*\]$/, () => literal) : text };
}

function decoderOf(print: ArmPrinter, thumb: boolean): Decoder {
  const unit = thumb ? 2 : 4;
  return decoder(
    (reader) => {
      const opcode = reader.take(unit);
      if (thumb && opcode >> 11 >= BL_FIRST) return longBranch(reader, opcode);
      const behaviour = (thumb ? thumbBehaviour : armBehaviour)(opcode, reader.address);
      if (!behaviour) return undefined;
      // The chip runs some encodings that Capstone refuses, such as an empty list of registers.
      const text = print(reader.bytes.subarray(0, unit), thumb) ?? `.inst ${hex(opcode, unit * 2, PREFIX)}`;
      return withNames(text, reader, behaviour);
    },
    { unit, prefix: PREFIX },
  );
}

let printer: Promise<ArmPrinter> | undefined;

export async function loadArm(): Promise<Decoder> {
  printer ??= loadArmPrinter().catch((error) => {
    // A download that failed is tried again at the next call.
    printer = undefined;
    throw error;
  });
  const print = await printer;
  const [arm, thumb] = [decoderOf(print, false), decoderOf(print, true)];
  return (bytes, address, mode, nameOf) => (mode.thumb ? thumb : arm)(bytes, address, mode, nameOf);
}
