import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { useWorkspace } from "../support/workspace.ts";
import { corpusPath } from "./files.ts";

const tab = useWorkspace();

async function load({ skip }, rom, symbols) {
  skip(!corpusPath(rom) || !corpusPath(symbols));
  for (const file of [rom, symbols]) tab.disk.set(file, new Uint8Array(readFileSync(corpusPath(file))));
  const call = tab.session("agent");
  const loaded = await call("loadMedia", { path: rom });
  await call("frame", { op: "step", frames: 2 });
  return [call, loaded];
}

test.for([
  ["nes/starter.nes", "nes/starter.nes.dbg", 0x803e, "set_gamepad::gamepad_start"],
  ["gb/pyboy_default_rom.gb", "gb/pyboy_default_rom.sym", 0x156, "Main.waitVBlank+1"],
  ["sms/gravitybeam.sms", "sms/gravitybeam.sym", 0x2f1c, "main"],
  ["pce/bughunt.pce", "pce/bughunt.sym", 0xf006, "_scan_map_table.3.l4"],
])("%s takes its symbols from beside it", async ([rom, symbols, address, name], context) => {
  const [call, { notes, symbolFiles }] = await load(context, rom, symbols);
  expect(symbolFiles).toEqual([symbols.split("/")[1]]);
  expect(notes.join(" ")).not.toMatch(/Left out/);
  expect((await call("symbols", { op: "resolve", address })).name).toBe(name);
});

test("an FCEUX name list", async (context) => {
  const path = "fceux/main.nes.0.nl";
  const [call] = await load(context, "nes/starter.nes", path);
  expect(await call("symbols", { op: "load", path })).toMatchObject({ format: "FCEUX", notes: [] });
  expect((await call("symbols", { op: "resolve", address: 0xc80b })).name).toBe("@vbl_done");
});
