/** Each text format, saved in each way that editors save, gives what the clean file does. */
import { strToU8 } from "fflate";
import { describe, expect, test } from "vitest";
import { BK2, bk2Of, CHEATS, FM2, REGRESSION, SYMBOL_FILES, TABLE, VARIABLES } from "../support/samples.ts";
import { peek, useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const utf16 = (text) => new Uint8Array(Buffer.from(`\ufeff${text}`, "utf16le"));
const WAYS = {
  CRLF: (text) => strToU8(text.replaceAll("\n", "\r\n")),
  CR: (text) => strToU8(text.replaceAll("\n", "\r")),
  "a byte order mark": (text) => strToU8(`\ufeff${text}`),
  "UTF-16 from PowerShell": (text) => utf16(text.replaceAll("\n", "\r\n")),
  "big-endian UTF-16": (text) => utf16(text).map((_, at, bytes) => bytes[at ^ 1]),
  "blank lines": (text) => strToU8(`\n${text.replaceAll("\n", "\n\n")}\n`),
  "no last line end": (text) => strToU8(text.trimEnd()),
  indents: (text) => strToU8(text.replace(/^/gm, "\t")),
};

/** All but the names, whose case is their own. */
const shouted = (names) => (text) =>
  text.replace(/\w+/g, (word) => (names.includes(word) ? word : word.toUpperCase()));

async function movie(call) {
  const { frame } = await call("timeline", { op: "import", path: "file" });
  return [frame, await peek(call, 0x18), await peek(call, 0x19)];
}

const FORMATS = [
  ...Object.entries(SYMBOL_FILES).map(([name, text]) => ({
    name,
    text,
    path: name,
    upper: shouted(["start", "lives"]),
    async read(call) {
      const { notes } = await call("symbols", { op: "load", path: name });
      const { address } = await call("symbols", { op: "resolve", name: "start" });
      await call("symbols", { op: "remove", name });
      return [address, notes.filter((note) => note.startsWith("Left out"))];
    },
    wanted: ["0xC00A", []],
  })),
  {
    name: "stable-retro's variables",
    text: VARIABLES,
    upper: (text) => text.replace(/u\d/g, (type) => type.toUpperCase()),
    async read(call) {
      await call("symbols", { op: "load", path: "file" });
      const { values } = await call("memory", { op: "evaluate", expressions: ["signature"] });
      await call("symbols", { op: "remove", name: "signature" });
      return values;
    },
    wanted: [0x1234],
  },
  {
    name: "cheats",
    text: CHEATS,
    upper: shouted(["Lives"]),
    async read(call) {
      const { cheats, badLines } = await call("cheats", { op: "import", path: "file" });
      await call("cheats", { op: "remove", all: true });
      return [badLines, ...cheats.map(({ code, status }) => `${code} ${status}`)];
    },
    wanted: [undefined, "0014:5A on", "SXIOPO+0007-5A09 off", "RA:12:34 off"],
  },
  {
    name: "a text table",
    text: TABLE,
    upper: shouted([]),
    read: async (call) => (await call("romPatch", { op: "read", offset: 16, length: 1, table: "file" })).text,
    wanted: "#",
  },
  { name: "an fm2 movie", text: FM2, upper: shouted([]), read: movie, wanted: [13, 0x11, 0x80] },
  {
    name: "a bk2 movie",
    text: BK2.log,
    pack: (log, save) => bk2Of(save(BK2.header), log),
    upper: shouted([]),
    read: movie,
    wanted: [13, 0x11, 0x80],
  },
  {
    name: "a regression file",
    text: REGRESSION,
    upper: (text) => text.replace(/"(nes|u8|right|start|5a)"|0x\w+/g, (value) => value.toUpperCase()),
    read: async (call) => (await call("regression", { op: "check", path: "file" })).passed,
    wanted: true,
  },
];

describe.for(FORMATS)("$name", ({ text, path = "file", pack = (bytes) => bytes, upper, read, wanted }) => {
  test("is read alike however it was saved", async () => {
    const call = await tab.playing();
    const ways = { clean: strToU8, ...WAYS, "upper case": (clean) => strToU8(upper(clean)) };
    const results = {};
    for (const [way, save] of Object.entries(ways)) {
      tab.disk.set(path, pack(save(text), save));
      results[way] = await read(call).catch(({ message }) => message);
    }
    expect(results).toEqual(Object.fromEntries(Object.keys(ways).map((way) => [way, wanted])));
  });
});
