/** What any release stored opens whole in this one. The folders here are never changed. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { FORMAT_VERSION } from "../../worker/engine/storage/database.ts";
import { binContents, binItems, gameTables, runTables } from "../../worker/engine/storage/records.ts";
import { useWorkspace } from "../support/workspace.ts";
import { folderOf, openStored, recordsOf } from "./open.ts";

const tab = useWorkspace();
const FORMATS = Array.from({ length: FORMAT_VERSION }, (_, at) => at + 1);

/** The Game Boy's exported save ends with the time of its export. */
function withoutDate(answers) {
  const undated = ({ base64, ...rest }) => ({
    ...rest,
    save: Buffer.from(base64, "base64").subarray(0, -8).toString("hex"),
  });
  return { ...answers, library: answers.library.map((answer) => (answer.base64 ? undated(answer) : answer)) };
}

test.each(FORMATS)(
  "a library, a backup and the files of format %i give the answers that they gave",
  async (format) => {
    const answers = JSON.parse(readFileSync(join(folderOf(format), "answers.json"), "utf8"));
    expect(withoutDate(await openStored(tab, format))).toMatchObject(withoutDate(answers));
  },
);

test("the latest stored library has a record of every kind", () => {
  const kinds = recordsOf(FORMAT_VERSION).map(([[kind]]) => kind);
  expect(kinds).toEqual(
    expect.arrayContaining([...gameTables, ...runTables, binItems, binContents].map(({ name }) => name)),
  );
});
