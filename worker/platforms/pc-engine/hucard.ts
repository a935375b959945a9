/** A HuCard has no header, so it is recognised by its first bank, which is mapped at $E000 on reset. */

import { viewOf } from "../../base/bytes.ts";
import { CallError } from "../../base/errors.ts";
import type { CleanRom, Confidence } from "../contract/platform.ts";
import { countOf } from "../shared/byte-search.ts";
import { COPIER_HEADER_SIZE, COPIER_NOTE, padded, padding, roundedUp } from "../shared/rom-size.ts";

export const BANK_SIZE = 0x2000;
const RESET_VECTOR = 0x1ffe;
const FIRST_BANK_ADDRESS = 0xe000;
/** These are the LDA and TAM with which a game maps the hardware at $0000 and RAM at $2000. */
const START_UP_CODE = [
  [0xa9, 0xff, 0x53, 0x01],
  [0xa9, 0xf8, 0x53, 0x02],
];
const REVERSED = Uint8Array.from({ length: 256 }, (_, byte) =>
  [0, 1, 2, 3, 4, 5, 6, 7].reduce((reversed, bit) => (reversed << 1) | ((byte >> bit) & 1), 0),
);

/** A TurboGrafx-16 card has its data lines in the other order, and some dumps keep that. */
function reverseBits(bytes: Uint8Array): Uint8Array {
  return bytes.map((byte) => REVERSED[byte] ?? 0);
}

function rate(bank: Uint8Array): Confidence {
  if (bank.length < BANK_SIZE || viewOf(bank).getUint16(RESET_VECTOR, true) < FIRST_BANK_ADDRESS) return "no";
  const mapsBanks = START_UP_CODE.some((code) => countOf(bank, code) > 0);
  return mapsBanks ? "likely" : "possible";
}

/** Strips any copier header. If the size does not show whether there is one, the content decides. */
function bodyOf(file: Uint8Array): Uint8Array {
  const [stripped, over] = [file.subarray(COPIER_HEADER_SIZE), file.length % BANK_SIZE];
  if (over === 0 || over === COPIER_HEADER_SIZE) return over === 0 ? file : stripped;
  const isBlank = file.subarray(16, COPIER_HEADER_SIZE).every((byte) => byte === 0);
  return isBlank && rate(stripped.subarray(0, BANK_SIZE)) === "likely" ? stripped : file;
}

function examine(file: Uint8Array): { body: Uint8Array; isReversed: boolean; confidence: Confidence } {
  const body = bodyOf(file);
  const bank = body.subarray(0, BANK_SIZE);
  const plain = rate(bank);
  const isReversed = plain !== "likely" && rate(reverseBits(bank)) === "likely";
  return { body, isReversed, confidence: isReversed ? "likely" : plain };
}

export function detectHuCard(file: Uint8Array): Confidence {
  return examine(file).confidence;
}

export function cleanHuCard(file: Uint8Array): CleanRom {
  const { body, isReversed, confidence } = examine(file);
  if (body.length < BANK_SIZE) {
    throw new CallError(
      `This PC Engine ROM is cut off: it has ${file.length} bytes, and its first bank, which ends with the vectors, needs ${BANK_SIZE}.`,
    );
  }
  if (confidence === "no") {
    throw new CallError(
      "This file has no PC Engine reset vector: the word at $1FFE must point into the first bank, from $E000 up.",
    );
  }
  const notes = [
    ...(body === file ? [] : [COPIER_NOTE]),
    ...(isReversed ? ["Reversed the bits of each byte, which were in a TurboGrafx-16 card's order."] : []),
  ];
  const bytes = padded(isReversed ? reverseBits(body) : body, roundedUp(body.length, BANK_SIZE));
  return { bytes, extension: "pce", ...padding(body.length, bytes.length, notes) };
}
