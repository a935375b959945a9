import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { demoRom, generousRom, startingGame } from "../support/demo.ts";
import { button, frameShown, pause, playDemo, playsPast, SLOW, seriousFindings } from "../support/page.ts";
import { asFile, choose, downloaded, playRom } from "../support/page-files.ts";
import { launchBrowser, openPage, runToEnd } from "../support/relay.ts";
import { scratchFolder } from "../support/scratch.ts";
import { installedPage, staticHost } from "../support/site.ts";
import { slowTest } from "../support/tier.ts";

const MARKUP = "<img src=x onerror=alert(1)> & \u0007]]>";

function project() {
  const cwd = scratchFolder();
  mkdirSync(join(cwd, "tests"));
  writeFileSync(join(cwd, "demo.nes"), demoRom());
  const files = {
    a: [{ expect: "lives", equals: 3 }],
    "b & c": [{ expect: "lives", equals: 4, note: MARKUP }, { picture: "b.png" }],
    d: [{ frams: 1 }],
  };
  for (const [name, steps] of Object.entries(files))
    writeFileSync(join(cwd, `tests/${name}.playtest.json`), startingGame(steps, { rom: "../demo.nes" }));
  return { cwd, romtab: (...args) => runToEnd(["test", ...args], { cwd }) };
}

test("romtab test reports each file, and its report opens a failure as a replay", async () => {
  const { cwd, romtab } = project();
  const host = await staticHost();
  const reports = ["--junit", "out/j.xml", "--report", "out/r.html"];
  const { code, output } = await romtab("tests", ...reports, "--site", host.url);
  expect(output).toMatch(/ERROR tests\/d.playtest.json.*\n.*Step 4: Unknown field "frams"/);
  expect(output).toContain("1 passed, 1 failed, 1 could not run");
  expect(code).toBe(1);

  const page = await openPage(await launchBrowser(), host.url, { serviceWorkers: "block" });
  const cases = await page.evaluate(
    (xml) =>
      [...new DOMParser().parseFromString(xml, "text/xml").querySelectorAll("parsererror, testcase")].map(
        (node) => [node.getAttribute("name"), node.firstElementChild?.tagName],
      ),
    readFileSync(join(cwd, "out/j.xml"), "utf8"),
  );
  expect(cases).toEqual([
    ["tests/a.playtest.json", undefined],
    ["tests/b & c.playtest.json", "failure"],
    ["tests/d.playtest.json", "error"],
  ]);

  await playRom(page, "demo.nes", demoRom(), 1);
  await pause(page);
  await page.goto(pathToFileURL(join(cwd, "out/r.html")).href);
  await page.getByText("<img src=x onerror=alert(1)>").waitFor();
  expect(await page.locator("img").evaluateAll((all) => all.map((img) => img.naturalWidth))).toEqual([
    256, 256,
  ]);
  await page.getByRole("link", { name: "Open the replay" }).click();
  await expect.poll(() => frameShown(page), SLOW).toBe(Number(/Frame (\d+), step 4/.exec(output)[1]));
});

slowTest("shards split the files, and --update makes a failing one pass", async () => {
  const { cwd, romtab } = project();
  const updating = await romtab("--shard", "2/3", "--update");
  expect(updating).toMatchObject({
    code: 0,
    output: expect.stringMatching(/b & c[\s\S]*Updated[\s\S]*1 passed, 0 failed/),
  });
  expect(readFileSync(join(cwd, "tests/b & c.playtest.json"), "utf8")).toContain('"equals": 3');
  for (const [args, code, words] of [
    [["--shard", "4/4"], 0, "0 passed"],
    [["--shard", "0/2"], 1, "such as 2/4"],
    [["tets"], 1, 'no file or folder "tets"'],
  ])
    expect(await romtab(...args)).toMatchObject({ code, output: expect.stringContaining(words) });
});

slowTest("the panel captures, checks, updates and compares, offline", async () => {
  const { host, page, goOffline } = await installedPage();
  const schema = await (await fetch(`${host.url}playtest.schema.json`)).json();
  const isValid = (json) => new AjvJsonSchemaValidator().getValidator(schema)(JSON.parse(json)).valid;
  await goOffline();
  await playDemo(page, 20);
  await page.keyboard.down("Enter");
  await playsPast(page, (await frameShown(page)) + 30);
  await page.keyboard.up("Enter");
  const stopped = await pause(page);
  await page.getByRole("tab", { name: "Tests" }).click();
  await page.getByLabel("Expect at the end").fill("u8[0x17]; u8[0x16] == 1");
  const zip = await downloaded(page, () => button(page, "Capture this run").click());
  const entries = unzipSync(zip.buffer);
  const json = strFromU8(entries["Star Catcher.playtest.json"]);
  expect([json, json.replace('"frames"', '"frams"')].map(isValid)).toEqual([true, false]);

  const results = page.getByRole("list", { name: "Results" });
  await choose(page, "Check files", [zip]);
  await results.getByText("Passed").waitFor();
  const loose = Object.entries({ ...entries, "Star Catcher.nes": generousRom() }).map((entry) =>
    asFile(...entry),
  );
  await choose(page, "Check files", loose);
  await results.getByText('"u8[0x17]" is 5, and should be 3.').waitFor();
  expect(await seriousFindings(page)).toEqual([]);
  await button(page, "Accept the changes").click();
  await results.getByText("Updated").waitFor();

  await choose(page, "Choose the other build", [asFile("Star Catcher.nes", generousRom())]);
  await button(page, "Compare").click();
  const first = await results.getByText(/0x0017 is 05, not 03/).textContent();
  await button(page, "Open the replay").click();
  await expect.poll(() => frameShown(page), SLOW).toBe(Number(/Frame (\d+)/.exec(first)[1]));
  await button(page, "Leave the replay").click();
  await page.locator(".machine.focused").getByText("m1").waitFor();
  await playsPast(page, stopped);
});
