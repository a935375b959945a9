import { type PageRequest, pageOf } from "../../base/calls/paging.ts";
import { CallError, quote } from "../../base/errors.ts";
import type { MachineContext } from "../../engine/calls/context.ts";

/** Gives a source file's lines by number, as they were when it was built. With no name it lists the files. */
export function source({ timeline }: MachineContext, args: PageRequest & { name?: string }) {
  const { source } = timeline.symbols;
  if (args.name === undefined) {
    const { items: files, position } = pageOf(source.fileNames, args, 3000);
    return { ...position, files, withoutText: files.filter((file) => source.textOf(file) === undefined) };
  }
  const file = source.fileNamed(args.name);
  const text = source.textOf(file);
  if (text === undefined)
    throw new CallError(`The text of ${quote(file)} was not found when the symbols were loaded.`, 404);
  const { items, position } = pageOf(text.split("\n"), args);
  return {
    file,
    ...position,
    lines: Object.fromEntries(items.map((line, at) => [args.skip + at + 1, line])),
  };
}
