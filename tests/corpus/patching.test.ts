import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sha1Hex } from "../../worker/base/hash.ts";
import { applyPatch } from "../../worker/formats/patches/apply.ts";
import { createBps } from "../../worker/formats/patches/create-bps.ts";
import { createIps } from "../../worker/formats/patches/create-ips.ts";
import { scratchFolder } from "../support/scratch.ts";
import { useAgent } from "./agent.ts";
import { corpusPath, GAMES } from "./files.ts";

const agent = useAgent();
const folder = scratchFolder();
/** The Lynx reads its cartridge through a port, so none of it has a CPU address. */
const UNMAPPED = "lynx/raycast.lnx";
/** After ten frames, the CPU of these is in RAM or in the console's own ROM. */
const NOT_RUNNING_FROM_ROM = ["c64/climber.prg", "gba/anguna.gba", "lynx/raycast.lnx"];
const rom = (op, args) => agent.call("romPatch", { op, ...args });

test.for(GAMES)("%s maps as its core does, and its patch gives its working copy", async ([file], context) => {
  await agent.load(context, file, 10);
  const { size, base } = await rom("info");
  const { offset, address, hex } = await rom("read", { offset: size >> 1, length: 1 });
  expect(address === undefined).toBe(file === UNMAPPED);
  if (address) {
    const { bank } = await rom("read", { offset });
    expect((await rom("read", { address, bank })).offset).toBe(offset);
  }
  const { pc } = (await agent.call("cpu")).registers;
  if (!NOT_RUNNING_FROM_ROM.includes(file))
    expect((await rom("read", { address: pc, length: 2 })).hex).toBe(
      (await agent.read(pc, 2)).toString("hex"),
    );

  await rom("write", { offset, hex: hex === "5a" ? "a5" : "5a" });
  const patches = [join(folder, "hack.bps")];
  const made = await rom("create", { path: patches[0] });
  expect(made.base.sha1).toBe(base.sha1);
  expect((await rom("boot")).sha1).toBe(made.patched.sha1);
  expect((await agent.call("loadMedia", { path: corpusPath(file), patches })).sha1).toBe(made.patched.sha1);
});

test.for(["gb/tobu.gb", "gbc/ucity.gbc", "gba/anguna.gba", "sms/gravitybeam.sms"])(
  "the checksums that the tools of %s wrote are called right",
  async (file, context) => {
    await agent.load(context, file);
    const { checksums } = await rom("info");
    expect(new Set(checksums.map(({ isRight }) => isRight))).toEqual(new Set([true]));
  },
);

test.for([
  ["1.bin", "1m.bin", createBps],
  ["rle_ips.bin", "rle_ips_modified.bin", createIps],
])("a patch is made from patches/%s to %s", async ([from, to, create], { skip }) => {
  const paths = [from, to].map((name) => corpusPath(`patches/${name}`));
  skip(paths.includes(undefined));
  const [before, after] = paths.map((path) => new Uint8Array(readFileSync(path)));
  expect(sha1Hex(applyPatch(before, { name: from, bytes: await create(before, after) }).bytes)).toBe(
    sha1Hex(after),
  );
});
