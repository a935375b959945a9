/** A browser gives files without their folders, so a regression file's paths are matched by their last part. */
import { basename } from "pathe";
import { limits } from "../../../worker/base/limits.ts";
import { TEST_FILE } from "../../../worker/base/protocol/verdict.ts";
import { companionsOf, parseScenario } from "../../../worker/features/regression/parse.ts";
import { beside, SUFFIX } from "../../../worker/features/regression/scenario-file.ts";
import { openArchive } from "../../../worker/formats/archives/archive-formats.ts";

export interface ChosenTest {
  path: string;
  /** The test's files, named by the paths that the tool will ask for. */
  files: File[];
  /** The test's ROM, if it was among the chosen files. */
  rom?: File;
}

async function withCompanions(test: File, chosen: File[]): Promise<ChosenTest> {
  const find = (relative: string) => {
    const path = beside(test.name, relative);
    const isAlike = ({ name }: File) => basename(name).toLowerCase() === basename(path).toLowerCase();
    const found = chosen.find(({ name }) => name === path) ?? chosen.find(isAlike);
    return found && new File([found], path);
  };
  try {
    const { scenario } = parseScenario(new Uint8Array(await test.arrayBuffer()));
    const rom = find(scenario.rom);
    const companions = Object.values(companionsOf(scenario)).flat().map(find);
    return { path: test.name, rom, files: [test, rom, ...companions].filter((file) => file !== undefined) };
  } catch {
    // The tool will say what is wrong with it.
    return { path: test.name, files: [test] };
  }
}

/** A zip is recognised by its contents, whatever its name. */
async function isTest(file: File): Promise<boolean> {
  const { name } = file;
  if (basename(name).startsWith("._")) return false;
  if (TEST_FILE.test(name)) return true;
  if (!/\.zip$/i.test(name) || file.size > limits.fileBytes) return false;
  const entries = await openArchive({ name, bytes: new Uint8Array(await file.arrayBuffer()) }).catch(
    () => [],
  );
  return !!entries?.some((entry) => SUFFIX.test(entry.name));
}

export async function testsAmong(chosen: File[]): Promise<ChosenTest[]> {
  const tests: File[] = [];
  for (const file of chosen) if (await isTest(file)) tests.push(file);
  if (tests.length === 0 && chosen.length > 0)
    throw new Error("None of those files is a *.playtest.json or a *.playtest.zip.");
  return Promise.all(
    tests.map((test) =>
      /\.zip$/i.test(test.name) ? { path: test.name, files: [test] } : withCompanions(test, chosen),
    ),
  );
}
