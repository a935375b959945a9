/** Finds the names for the numbers in an instruction or a table. */

import type { Decoded } from "../../formats/instructions/instruction.ts";
import type { Place } from "../analysis/program.ts";
import type { Operands, Section, Term } from "./dialects/dialect.ts";
import { bracketed, inLowBits, plus } from "./dialects/terms.ts";
import { numberAt } from "./game.ts";
import type { Pointer } from "./pointers.ts";
import type { Survey } from "./survey.ts";

/** It is told of each name that is given out. */
type Use = (term: Term | undefined) => Term | undefined;

export function pointerText(
  { game, dialect, names }: Survey,
  offset: number,
  pointer: Pointer,
  use: Use,
): string | undefined {
  const { place, size } = pointer;
  const labelAt = (at: number | undefined) => names.labels.get(at ?? -1)?.[0]?.text;
  if (pointer.kind === "distance") {
    const [target, base] = [labelAt(place.romOffset), labelAt(pointer.base)];
    return (
      target && base && (pointer.unit === 1 ? `${target}-${base}` : `(${target}-${base})/${pointer.unit}`)
    );
  }
  const term = use(names.termFor(place, false));
  if (!term) return undefined;
  if (pointer.kind === "address") return dialect.pointer(term, numberAt(game, offset, size), size);
  const address = inLowBits(term, (place.address + pointer.bias) & 0xffff, 16, dialect.hexPrefix);
  return (pointer.kind === "low" ? "<" : ">") + bracketed(address);
}

export function operandsOf(
  survey: Survey,
  section: Section,
  offset: number,
  decoded: Decoded,
  use: Use,
): Operands {
  const { game, dialect, names } = survey;
  const references = game.program.referencesFrom(offset);
  const endsIn = (number: number, bits: number) => (place: Place) =>
    place.address % 2 ** bits === number % 2 ** bits;
  return {
    address(number, bits) {
      // A reference may be to where a pointer leads, which shares a low byte with the operand too easily.
      const reference = references.find(
        ({ to }) => endsIn(number, bits)(to) && (bits > 8 || to.address === decoded.operand),
      );
      const isForMapper = reference?.kind === "write" && !game.map.runsFromRam;
      const own = [decoded.operand, decoded.target, bits >= 16 ? number % 2 ** bits : undefined]
        .flatMap((address) => (address === undefined ? [] : { address, romOffset: undefined }))
        .find(endsIn(number, bits));
      const place = reference && !isForMapper ? reference.to : own;
      return use(place && names.termFor(place, reference?.kind === "read", number));
    },
    immediate(number, bits) {
      const reference = references.find(({ kind, to }) => kind === "address" && endsIn(number, bits)(to));
      return use(reference && names.termFor(reference.to, false, number));
    },
    half() {
      const half = survey.halves.get(offset);
      return half && pointerText(survey, offset, half, use);
    },
    relative(distance) {
      const target = offset + distance;
      const isNear =
        dialect.isLinear || (target >= section.offset && target < section.offset + section.length);
      return (
        (isNear && names.labels.get(target)?.[0]?.text) || dialect.here + plus(distance, dialect.hexPrefix)
      );
    },
  };
}
