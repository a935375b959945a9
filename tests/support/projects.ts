/** Projects written to a scratch folder, and built with the real compilers. */
import { mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { buildProject } from "../../relay/local/building/build.ts";
import { scratchFolder } from "./scratch.ts";

/** The folder that holds the starters and the toolchains' files. */
export const BUILDING = new URL("../../relay/local/building/", import.meta.url);

export function project(files, name = "game") {
  const folder = join(realpathSync(scratchFolder()), name);
  const write = (changed) => {
    for (const [path, content] of Object.entries(changed)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content);
    }
  };
  write(files);
  const build = (request = {}, options = {}) =>
    buildProject({ path: ".", ...request }, { directory: folder, dist: BUILDING, ...options });
  return { folder, write, build, at: (path) => join(folder, path) };
}

/** Each as "file:line:column message", less the parts that it lacks. */
export function listed({ diagnostics }, wanted = "error") {
  return diagnostics
    .filter(({ severity }) => severity === wanted)
    .map(({ file, line, column, message }) =>
      `${[file, line, column].filter(Boolean).join(":")} ${message}`.trim(),
    );
}

export const freeIn = ({ room }, name) => room.find((area) => area.name === name).free;
