import { readdirSync, readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { isFull } from "../../../tests/support/tier.ts";
import { cores } from "../../../worker/cores/index.ts";
import { instrument } from "../../../worker/cores/instrumentation/rewrite.ts";
import { prepareBinary } from "../../../worker/cores/prepare/prepare.ts";
import { prosystem } from "../../../worker/cores/prosystem/index.ts";
import { Op } from "../../../worker/cores/wasm/encode.ts";
import { outlineOf } from "../../../worker/cores/wasm/outline.ts";
import { instrumentation } from "../../../worker/platforms/atari-7800/instrumentation.ts";
import { makeAnchor, requireKnownCode } from "./anchors.ts";
import { checkValues } from "./check.ts";
import { changesOf, readAnchors, readValues } from "./core-folder.ts";
import { unpackStockCore } from "./core-package.ts";
import { Listing } from "./listing.ts";

const listingOf = async ({ name }, build) => new Listing((await unpackStockCore(name, build)).wasm);

test.for(isFull ? cores : [prosystem])("every value of $name is where its anchor finds it", async (core) => {
  const values = readValues(core);
  const { found, changes, faults } = checkValues(await listingOf(core), values, readAnchors(core));
  expect([...changes, ...faults]).toEqual([]);
  expect(found).toEqual(values);
});

describe("on ProSystem", () => {
  const [values, anchors] = [readValues(prosystem), readAnchors(prosystem)];
  const [BANK, SITE, EXPOSED] = [
    "statics.cartridge_bank",
    "sites.memory_Read.INTIM",
    "functions.memory_Write",
  ];
  let listing;
  beforeAll(async () => {
    listing = await listingOf(prosystem);
  });

  test.for([BANK, SITE, EXPOSED])("a wrong %s is reported with the right value", (name) => {
    const { changes } = checkValues(listing, { ...values, [name]: values[name] + 1 }, anchors);
    expect(changes).toEqual([`${name} has moved from ${values[name] + 1} to ${values[name]}`]);
  });

  test.for([
    ["has no anchor", undefined],
    ["is not found", { patterns: ["[const] unreachable popcnt"] }],
    ["is ambiguous", { patterns: [anchors[BANK].patterns[0], anchors["statics.tia_audv"].patterns[0]] }],
    ["is ambiguous", { ...anchors[BANK], copy: [1, 2] }],
  ])("a value that %s is a fault", ([fault, anchor]) => {
    const { faults } = checkValues(listing, values, { ...anchors, [BANK]: anchor });
    expect(faults).toEqual([expect.stringContaining(`${BANK} ${fault}`)]);
  });

  test("new anchors find the values again in another build", async () => {
    const fresh = [BANK, SITE, EXPOSED].map((name) => [name, makeAnchor(listing, name, values[name])]);
    const legacy = await listingOf(prosystem, { variant: "legacy" });
    const { found, faults } = checkValues(legacy, values, { ...anchors, ...Object.fromEntries(fresh) });
    expect(faults).toEqual([]);
    expect(found[SITE]).not.toBe(values[SITE]);
    // That instruction names the timer's flag, at $285.
    expect(legacy.placeAtOffset(found[SITE]).operand).toBe(found["cpuStatics.memory_ram"] + 0x285);
  });

  test("the build refuses a binary that differs at a site or in an exposed function", () => {
    const exposed = listing.functions.find(({ index }) => index === values[EXPOSED]);
    for (const [name, at] of [
      [SITE, values[SITE] + 1],
      [EXPOSED, exposed.end - 2],
    ]) {
      const wasm = listing.wasm.map((byte, offset) => (offset === at ? byte ^ 1 : byte));
      expect(() => requireKnownCode("prosystem", wasm, values, anchors)).toThrow(name);
    }
  });

  test("a new insertion moves no instrumentation site", async () => {
    const changes = await changesOf(prosystem);
    const padding = Array(200).fill(Op.NOP);
    const [before, after] = await Promise.all(
      [[], [{ at: values["sites.memory_Read.start"], before: padding }]].map(async (extra) => {
        const { wasm, sites } = prepareBinary(listing.wasm, {
          ...changes,
          insertions: [...extra, ...changes.insertions],
        });
        const instrumented = Buffer.from((await instrument(wasm, instrumentation, sites)).buffer);
        return outlineOf(instrumented).functions.map(({ start, end }) =>
          instrumented.toString("hex", start, end),
        );
      }),
    );
    const differing = [...after.keys()].filter((nth) => after[nth] !== before[nth]);
    expect(differing).toHaveLength(1);
    expect(after[differing[0]].replace(Buffer.from(padding).toString("hex"), "")).toBe(before[differing[0]]);
  });
});

test("no platform has a bare heap address, code offset or function index", () => {
  // A console's own addresses are written in hex, and its clock rates with separators. A key names a register.
  const bare =
    /(?<![\w$."])\d{6,}\b(?!: ")|\bheap\.[\w.]+\((0x[\da-f]{4,}|\d{3,})|\b(at|entry|functions): \[?(0x[\da-f]{4,}|\d{3,})/i;
  const folder = new URL("../../../worker/platforms/", import.meta.url);
  const lines = readdirSync(folder, { recursive: true })
    .filter((file) => /(?<!\.test)\.ts$/.test(file))
    .flatMap((file) =>
      readFileSync(new URL(file, folder), "utf8")
        .split("\n")
        .map((line) => `${file}: ${line}`),
    );
  const planted = ["const PC = 4106300;", "core.heap.u32(0x3ea83c)", "{ at: 0x69e65 }", "functions: [674]"];
  expect([...lines, ...planted].filter((line) => bare.test(line))).toEqual(planted);
});
