/** Compares romtab's assembler with GNU as, one line at a time. */
import { loadAssembler } from "../../worker/formats/assembler/assemble.ts";
import { loadDecoder } from "../../worker/formats/instructions/decoders.ts";
import { gas68000, gasArm } from "../disassembly/assemblers.ts";
import { isFull } from "../support/tier.ts";

/** Each line has this many bytes to itself. */
const SLOT = 16;
const FILLER = 0xa5;

const hexOf = (bytes) => Buffer.from(bytes).toString("hex");

/** The hex of each line's slot, or "refused". GNU as finds some errors only once there are no others. */
function byGnu(build, lines, origin, refused = new Set()) {
  const source = lines.map(
    (line, at) => `${refused.has(at) ? "" : line}; .org ${(at + 1) * SLOT}, ${FILLER}`,
  );
  try {
    const bytes = build(['# 1 "lines"', ...source], origin);
    return lines.map((_, at) =>
      refused.has(at) ? "refused" : hexOf(bytes.subarray(at * SLOT, (at + 1) * SLOT)),
    );
  } catch (error) {
    const found = Array.from(String(error.stderr).matchAll(/^lines:(\d+): Error/gm), ([, line]) => line - 1);
    if (found.every((at) => refused.has(at))) throw error;
    return byGnu(build, lines, origin, new Set([...refused, ...found]));
  }
}

async function cpu(set, mode, origin, build) {
  const assembler = await loadAssembler(set);
  const decode = await loadDecoder(set);
  const assemble = (source, options) => assembler(source, { address: origin, mode, ...options });
  const addressOf = (at) => origin + at * SLOT;
  const unpadded = (hex) => hex.replace(/(a5a5)+$/, "");
  const hexOrRefused = (line, address) => {
    try {
      return hexOf(assemble(line, { address }).bytes);
    } catch (error) {
      if (!error.details?.errors) throw error;
      return "refused";
    }
  };
  return {
    origin,
    mode,
    assemble,
    decode,
    hex: (source, options) => hexOf(assemble(source, options).bytes),
    /** What GNU as makes of a whole program. */
    gnuHex: (source) => hexOf(build(source.split("\n"), origin)),
    /** The text of each sample that is an instruction, with some addresses written as distances from the line. */
    textsOf(samples, isNamed) {
      const texts = [];
      for (const sample of samples) {
        const here = addressOf(texts.length);
        const nameOf = (address) => (isNamed(address - here) ? `.+(${address - here})` : undefined);
        const { text } = decode(Uint8Array.from(sample), here, mode, nameOf);
        if (!text.startsWith(".byte")) texts.push(text);
      }
      return texts;
    },
    /** The lines on which the two differ, and how many both took. */
    compare(lines) {
      const results = byGnu(build, lines, origin).map((gnu, at) => ({
        line: lines[at],
        gnu: unpadded(gnu),
        ours: unpadded(hexOrRefused(lines[at], addressOf(at))),
      }));
      return {
        differences: results.filter(({ gnu, ours }) => gnu !== ours),
        taken: results.filter(({ gnu, ours }) => gnu === ours && gnu !== "refused").length,
      };
    },
  };
}

const divided = (build) => (lines, origin) => build([".syntax divided", ...lines], origin);

export const M68000 = await cpu("68000", {}, 0x100000, gas68000);
export const ARM = await cpu("arm", {}, 0x8000000, gasArm(false));
export const THUMB = await cpu("arm", { thumb: true }, 0x8000000, gasArm(true));
export const DIVIDED_ARM = await cpu("arm", {}, 0x8000000, divided(gasArm(false)));
export const DIVIDED_THUMB = await cpu("arm", { thumb: true }, 0x8000000, divided(gasArm(true)));

/** All of a list in the full run, and otherwise every nth item. */
export const sampled = (items, nth) => items.filter((_, at) => isFull || at % nth === 0);

/** The differences where GNU as took the line, but for those that `isMeant` matches. */
export const unmeant = ({ differences }, isMeant) =>
  differences.filter(({ line, gnu }) => gnu !== "refused" && !isMeant.test(line));

/** Every way to pick one from each list, joined. */
export const combinations = (...lists) =>
  lists.reduce((all, list) => all.flatMap((start) => list.map((item) => start + item)), [""]);
