/** The editor's memory and disassembly views. A reference is an address on the CPU's bus. */
import type { DebugProtocol } from "@vscode/debugprotocol";
import { CallError } from "../../../worker/base/errors.ts";
import { formatAddress } from "../../../worker/base/hex.ts";
import type { RemoteMachine } from "./remote-machine.ts";
import type { Sources } from "./sources.ts";

const MAX_BYTES = 2 ** 16;
const MAX_INSTRUCTIONS = 1000;

interface ListedLine {
  address: string;
  bytes: string;
  text: string;
  label?: string;
  source?: string;
  guess?: true;
}

function addressOf({ memoryReference, offset = 0 }: { memoryReference: string; offset?: number }): number {
  const address = Number(memoryReference.replace(/^\$/, "0x")) + offset;
  if (Number.isInteger(address)) return address;
  throw new CallError(`${memoryReference} is not an address.`);
}

/** Gives the bytes up to the first that cannot be read. */
export async function readMemory(remote: RemoteMachine, args: DebugProtocol.ReadMemoryArguments) {
  const address = addressOf(args);
  const wanted = Math.min(args.count, MAX_BYTES);
  let hex = "";
  // The tool refuses a range with any hole in it, so the longest that it accepts is found by halving.
  for (
    let [readable, most, length] = [0, wanted, wanted];
    readable < most;
    length = Math.ceil((readable + most) / 2)
  ) {
    const read = await remote
      .call<{ hex: string }>("memory", { op: "read", address, length, limit: length })
      .catch(() => {});
    if (read) [hex, readable] = [read.hex, length];
    else most = length - 1;
  }
  const data = Buffer.from(hex, "hex");
  return {
    address: formatAddress(address),
    data: data.toString("base64"),
    unreadableBytes: wanted - data.length,
  };
}

export async function writeMemory(remote: RemoteMachine, args: DebugProtocol.WriteMemoryArguments) {
  const bytes = Buffer.from(args.data, "base64");
  await remote.call("memory", { op: "write", address: addressOf(args), hex: bytes.toString("hex") });
  return { bytesWritten: bytes.length };
}

/** The protocol wants exactly as many instructions as were asked for, so those past an edge of memory are marked invalid. */
export async function disassemble(
  remote: RemoteMachine,
  sources: Sources,
  args: DebugProtocol.DisassembleArguments,
) {
  const { instructionOffset = 0, instructionCount } = args;
  const address = addressOf(args);
  const [before, count] = [-instructionOffset, instructionOffset + instructionCount];
  if (Math.max(before, count, instructionCount) > MAX_INSTRUCTIONS)
    throw new CallError(`One request can reach ${MAX_INSTRUCTIONS} instructions each way.`);
  const request = { op: "at", address, before: Math.max(0, before), count: Math.max(1, count) };
  const { lines } = await remote
    .call<{ lines: ListedLine[] }>("disasm", request)
    .catch(() => ({ lines: [] }));
  const first = lines.filter((line) => Number(line.address) < address).length + instructionOffset;
  const instructions = Array.from(
    { length: instructionCount },
    (_, at): DebugProtocol.DisassembledInstruction => {
      const line = lines[first + at];
      if (!line) return { address: "-1", instruction: "(not readable)", presentationHint: "invalid" };
      const place = sources.locate(line.source);
      return {
        address: line.address,
        instructionBytes: line.bytes.replace(/(..)(?!$)/g, "$1 "),
        instruction: line.guess ? `${line.text} ; the mode is a guess` : line.text,
        symbol: line.label,
        location: place?.source,
        line: place?.line,
      };
    },
  );
  return { instructions };
}
