#!/usr/bin/env node
import { messageOf } from "../worker/base/errors.ts";
import { runCommand } from "./cli/commands.ts";

try {
  await runCommand(process.argv.slice(2), new URL("../", import.meta.url));
} catch (error) {
  console.error(`romtab: ${messageOf(error)}`);
  process.exit(1);
}
