import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadAssembler } from "../../worker/formats/assembler/assemble.ts";
import { ROOT } from "../support/roms.ts";

const page = readFileSync(join(ROOT, "docs/reference/assembler.md"), "utf8");
const examples = [...page.matchAll(/^```asm\n(; For the (\w+), at \$(\w+).*?)^```/gms)];

test("the reference's examples give the bytes in their comments", async () => {
  expect(examples.length).toBeGreaterThan(3);
  for (const [, source, set, address] of examples) {
    const { bytes } = (await loadAssembler(set.toLowerCase()))(source, { address: Number(`0x${address}`) });
    const promised = source
      .match(/(?<= ; )[\da-f ]+$/gm)
      .join("")
      .replaceAll(" ", "");
    expect(Buffer.from(bytes).toString("hex")).toBe(promised);
  }
});
