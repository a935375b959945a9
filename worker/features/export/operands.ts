/** Finds the names for the numbers in one instruction. */

import type { Decoded } from "../../formats/instructions/instruction.ts";
import type { Place } from "../analysis/program.ts";
import type { Operands, Section, Term } from "./dialects/dialect.ts";
import { plus } from "./dialects/terms.ts";
import type { Survey } from "./survey.ts";

/** `use` is told of each name that is given out. */
export function operandsOf(
  { game, dialect, names }: Survey,
  section: Section,
  offset: number,
  decoded: Decoded,
  use: (term: Term | undefined) => Term | undefined,
): Operands {
  const references = game.program.referencesFrom(offset);
  const endsIn = (number: number, bits: number) => (place: Place) =>
    place.address % 2 ** bits === number % 2 ** bits;
  return {
    address(number, bits) {
      const reference = references.find(({ to }) => endsIn(number, bits)(to));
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
