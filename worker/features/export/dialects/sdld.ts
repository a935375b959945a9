/**
 * Plans the link of SDCC's objects. Its linker knows nothing of banks, so each is linked at its own address in another
 * 64 KB of a sparse image, and is then cut out of that.
 */

import { hex } from "../../../formats/instructions/reader.ts";
import type { BuildPlan, Section, Source } from "./dialect.ts";
import { makeList } from "./terms.ts";

const SLOT_SIZE = 0x10000;
/** The linker's addresses have 24 bits. */
const SLOTS = 256;

/** Gives the address of each section that an image holds. */
type Image = Map<Section, number>;

function isApart(image: Image): boolean {
  const sorted = [...image].sort(([, a], [, b]) => a - b);
  return sorted.every(
    ([{ length }, start], at) => start + length <= (sorted[at + 1]?.[1] ?? SLOTS * SLOT_SIZE),
  );
}

/** The slot is the bank's number where that is possible, as readers of the symbol file expect. */
function imagesOf(sections: Section[]): Image[] {
  const inSlots = (some: Section[], slotOf: (section: Section, index: number) => number): Image =>
    new Map(some.map((section, index) => [section, slotOf(section, index) * SLOT_SIZE + section.address]));
  if (sections.every(({ address, offset }) => address === offset)) return [inSlots(sections, () => 0)];
  const byBank = inSlots(sections, ({ bank = 0 }) => bank);
  if (isApart(byBank)) return [byBank];
  // The last slot takes the sections that belong to the other images.
  return Array.from({ length: Math.ceil(sections.length / (SLOTS - 1)) }, (_, at) =>
    inSlots(sections.slice(at * (SLOTS - 1), (at + 1) * (SLOTS - 1)), (_section, index) => index),
  );
}

export function planSdld(assembler: string, sources: Source[]): BuildPlan {
  const sections = sources.map(({ section }) => section);
  const images = imagesOf(sections);
  const objectOf = ({ name }: Section) => `build/${name}.rel`;
  const imageName = (index: number) => (images.length === 1 ? "game" : `image-${index}`);
  const scriptOf = (image: Image, index: number) => [
    `-i build/${imageName(index)}.ihx`,
    ...sections.map((section) => {
      const start = image.get(section) ?? (SLOTS - 1) * SLOT_SIZE + section.address;
      return `-b ${section.name} = ${hex(start, 4, "0x")}`;
    }),
    ...sections.map(objectOf),
    "-e\n",
  ];
  const cuts = images.flatMap((image, index) =>
    Array.from(image, ([{ length }, start]) => `${imageName(index)}:${start + 1}:${length}`),
  );
  const files = images.map((image, index) => [`${imageName(index)}.lk`, scriptOf(image, index).join("\n")]);
  return {
    files: Object.fromEntries(files),
    makefile: `OBJECTS =${makeList(sections.map(objectOf))}

# Each bank is cut out of the linker's image. These give the image, the first byte (from 1) and the length.
BANKS =${makeList(cuts)}

$(ROM): ${images.map((_, index) => `build/${imageName(index)}.image`).join(" ")}
	@for bank in $(BANKS); do set -- $$(echo $$bank | tr : ' '); tail -c +$$2 build/$$1.image | head -c $$3; done > $@

# sdldgb would move the banks, so the Z80's linker serves for the Game Boy too.
build/%.image: %.lk $(OBJECTS)
	sdldz80 -n -j -f $<
	makebin -p -s ${SLOTS * SLOT_SIZE} build/$*.ihx $@

build/%.rel: src/%.s | build
	${assembler} -g -o $@ $<

${sources.map(({ section, includes }) => `${objectOf(section)}: ${includes.join(" ")}`).join("\n")}
`,
  };
}
