import { unknownName } from "../../worker/base/errors.ts";
import { version } from "../rooms/version.ts";
import { help } from "./help.ts";
import { type Options, parseOptions } from "./options.ts";

/** Each is loaded when it is asked for, which keeps `--help` and `--version` instant. */
const COMMANDS: Record<string, () => Promise<{ run(options: Options): Promise<void> }>> = {
  serve: () => import("./serve.ts"),
  stdio: () => import("./stdio.ts"),
  dap: () => import("./dap.ts"),
  test: () => import("./test.ts"),
  explore: () => import("./explore.ts"),
  pack: () => import("./pack.ts"),
  tools: () => import("./tools.ts"),
};

/** `dist` is where the build put the page and the catalog. */
export async function runCommand(args: string[], dist: URL): Promise<void> {
  const options = parseOptions(args, process.env, dist);
  if (options.flags.help) return console.log(help);
  if (options.flags.version) return console.log(version);
  const load = Object.hasOwn(COMMANDS, options.command) ? COMMANDS[options.command] : undefined;
  if (!load) throw unknownName("command", options.command, Object.keys(COMMANDS));
  await (await load()).run(options);
}
