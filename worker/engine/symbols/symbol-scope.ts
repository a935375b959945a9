/** What each name means in an expression and as an address. `docs/reference/symbols.md` gives the rules. */
import { CallError, quote } from "../../base/errors.ts";
import { parseNumber, resolveAddress, splitAddress } from "../../base/expressions/address.ts";
import type { TypedVariable, TypeRef } from "../../base/expressions/c-types.ts";
import { type Evaluator, findPlace, type Scope } from "../../base/expressions/compile.ts";
import { type Node, parseExpression } from "../../base/expressions/parse.ts";
import {
  addendsOf,
  isAddressOf,
  isName,
  partsOf,
  print,
  readTypeOf,
  termsOf,
} from "../../base/expressions/terms.ts";
import { sizeOf } from "../../base/expressions/type-names.ts";
import { noValue, type TypedValue } from "../../base/expressions/typed-value.ts";
import { formatAddress } from "../../base/hex.ts";
import type { Bus } from "../../base/memory/bus.ts";
import { VALUE_TYPES } from "../../base/memory/reader.ts";
import type { AddressMap } from "../../platforms/contract/address-map.ts";
import type { Platform } from "../../platforms/contract/platform.ts";
import { kindOf } from "./code-or-data.ts";
import "../../formats/symbols/scoped-names.ts";
import type { Label } from "../../formats/symbols/symbol-file.ts";
import type { KnownTypes } from "./known-types.ts";
import { variableOf } from "./typed-symbols.ts";
import { type KnownSymbol, readSymbol } from "./variables.ts";

/** A constant below this that points into ROM is really an offset, a port or a count. */
const SMALL_CONSTANT = 0x400;
/** In a sum between brackets, a number at least this large is taken as the base address. */
const LEAST_BASE = 0x100;
const NEGATIVE = /<\s*0\b|>=\s*0\b|[<>=]\s*-/;

export interface NamedMachine {
  emulator: { bus: Bus; platform: Platform; rom: Uint8Array };
  frame: number;
  /** The arguments and locals of one call. They hide every other name. */
  locals?: ((name: string) => TypedVariable | undefined) | undefined;
}

/** What an `address` argument names. */
export interface Located {
  address: number;
  /** Set if it is in ROM and its name tells its bank. */
  romOffset?: number | undefined;
  /** The bytes in the variable that it names, if its type tells. */
  size?: number | undefined;
  /** Set if it is exactly a symbol. */
  symbol?: KnownSymbol | undefined;
  /** Set if it is exactly a variable whose C type is known, or a part of one. */
  value?: TypedValue | undefined;
}

interface Table {
  notes: Set<string>;
  types: KnownTypes;
  get(name: string): KnownSymbol | undefined;
  rootOf(text: string): { symbol: KnownSymbol } | undefined;
  names(): string[];
  namesakeOf(symbol: KnownSymbol): Label | undefined;
}

function isScaled(node: Node, name: string): boolean {
  if (node.type !== "BinaryExpression" || !["*", "<<"].includes(node.operator)) return false;
  return partsOf(node).some((part) => isName(part) && print(part) === name);
}

export class SymbolScope implements Scope {
  readonly pointerSize: number;
  #knownMap: AddressMap | undefined;

  constructor(
    private readonly table: Table,
    private readonly machine: NamedMachine,
  ) {
    this.pointerSize = table.types.dialect.intSize;
  }

  // These are fields, as the debugger spreads a scope to add its registers.
  readonly memory = (): Bus => this.machine.emulator.bus;

  readonly names = (): string[] => ["frame", ...this.table.names(), ...this.table.types.constantNames()];

  readonly note = (text: string): void => void this.table.notes.add(text);

  readonly typeNamed = (text: string): TypeRef => {
    this.#noteDoubt(text);
    return this.table.types.named(text);
  };

  readonly variable = (name: string): TypedVariable | undefined => {
    const local = this.machine.locals?.(name);
    const symbol = local || name === "frame" ? undefined : this.#find(name);
    return local ?? (symbol && variableOf(symbol));
  };

  readonly constant = (name: string): number | undefined => {
    const symbol = this.table.get(name);
    if (!symbol?.isConstant) this.#noteDoubt(name);
    return symbol?.isConstant ? symbol.address : this.table.types.constant(name);
  };

  readonly lookup = (name: string): Evaluator | undefined => {
    if (name === "frame") return () => this.machine.frame;
    const symbol = this.#find(name);
    if (!symbol || this.#isHiddenRegister(symbol)) return undefined;
    const meaning = this.meaningOf(symbol);
    if (meaning === "block")
      throw new CallError(
        `${quote(name)} is not one number, but an array, a struct or the like of ${symbol.size} bytes. Read a part, as in u8[${name} + 1], write &${name} for its address, or give it a C type with symbols op "define".`,
      );
    if (meaning === undefined)
      this.table.notes.add(
        `The symbols do not tell whether ${quote(name)} is code or data, so it was taken as an address. For the byte there, write u8[${name}].`,
      );
    if (meaning !== "data") return () => symbol.address;
    this.noteAssumedType(name, symbol);
    // In C a byte is often signed, which matters only from 128 up.
    const maySign = symbol.isTypeAssumed && symbol.type === "u8" && /(^|::)_/.test(symbol.name);
    return () => {
      const value = readSymbol(this.memory(), symbol);
      if (maySign && value > 127) this.#noteSign(symbol);
      return value;
    };
  };

  readonly addressOf = (name: string, brackets?: Node): number | undefined => {
    const symbol = this.#find(name);
    if (!symbol || this.machine.locals?.(name)) return undefined;
    if (brackets && name === "frame" && symbol.name !== name) return undefined;
    if (!brackets) return symbol.address;
    const addends = addendsOf(brackets);
    const others = addends.filter(({ node }) => !isName(node) || print(node) !== name);
    const hasOtherBase = others.some(({ node }) => this.#couldBeBase(node));
    if (hasOtherBase && this.#isHiddenRegister(symbol)) return undefined;
    if (symbol.offset !== undefined && hasOtherBase) return symbol.offset;
    if (symbol.isConstant && !hasOtherBase && others.length < addends.length) this.#refuseOffset(symbol);
    if (this.meaningOf(symbol) === "data") this.#refuseIndex(name, addends);
    return symbol.address;
  };

  readonly review = (text: string): void => {
    const { notes } = this.table;
    const terms = termsOf(text);
    const isGlobal = (term: string) => !this.machine.locals?.(term);
    if (terms.includes("frame") && isGlobal("frame") && this.table.get("frame"))
      notes.add("\"frame\" is the machine's frame, and not the game's variable of that name.");
    const symbols = terms.map((term) =>
      term !== "frame" && isGlobal(term) ? this.table.get(term) : undefined,
    );
    const [first] = symbols;
    const isFixed = symbols.every((symbol) => symbol && !symbol.typed && this.meaningOf(symbol) !== "data");
    if (first && isFixed && !(isName(parseExpression(text)) && first.kind === "code"))
      notes.add(
        `${quote(text)} reads no memory, as ${quote(first.name)} is ${first.isConstant ? "a constant" : "an address"}. For the byte there, write u8[${first.name}].`,
      );
    const unsure = symbols.find((symbol) => symbol?.isTypeAssumed && symbol.type === "u8");
    if (unsure && NEGATIVE.test(text)) this.#noteSign(unsure);
  };

  /** Returns undefined if the symbol could be either code or data. */
  meaningOf(symbol: KnownSymbol): Label["kind"] | "constant" {
    return symbol.isConstant ? "constant" : kindOf(symbol, this.#addressMap, this.machine.emulator.rom);
  }

  /** Resolves a tool's `address` argument. */
  resolve(given: number | string): number {
    const { address, value } = this.locate(given);
    if (!value?.bits || value.bits.size === 8 * value.bits.bytes) return address;
    throw new CallError(
      `${quote(value.expression)} is a bit field, which shares its bytes with others. Give the address ${formatAddress(address)} and the length ${value.bits.bytes} for all of those, or use it in an expression.`,
    );
  }

  /** Unlike `resolve`, this takes a bit field, and gives the address of the bytes around it. */
  locate(given: number | string): Located {
    if (typeof given === "number") return { address: given };
    const { name, offset } = splitAddress(given);
    const start = this.#start(name) ?? {
      address: resolveAddress(name, { names: () => this.table.names(), addressOf: () => undefined }),
    };
    if (offset === 0) return start;
    return {
      address: start.address + offset,
      romOffset: start.romOffset === undefined ? undefined : start.romOffset + offset,
    };
  }

  /** Returns undefined for a number, and for a name that is not known. */
  #start(text: string): Located | undefined {
    if (parseNumber(text) !== undefined) return undefined;
    const symbol = this.machine.locals?.(text) ? undefined : this.#find(text);
    if (symbol?.isConstant) this.#refuseOffset(symbol);
    if (symbol) {
      const variable = variableOf(symbol);
      const value = variable && { expression: text, type: variable.type, storage: variable.locate() };
      const size = symbol.typed ? sizeOf(symbol.typed) : VALUE_TYPES[symbol.type ?? ""]?.size;
      return { address: symbol.address, romOffset: symbol.romOffset, size, symbol, value };
    }
    const isExpression =
      /[[(*>]/.test(text) || this.machine.locals?.(text.split(".")[0] ?? "") || this.table.rootOf(text);
    if (!isExpression) {
      const address = this.constant(text);
      if (address !== undefined) this.#refuseOffset({ name: text, address });
      return address === undefined ? undefined : { address };
    }
    if (addendsOf(parseExpression(text)).length > 1)
      throw new CallError(
        `An address takes one +offset, in bytes. In ${quote(text)}, write an index in square brackets.`,
      );
    const value = findPlace(text, this);
    const { storage } = value;
    if (storage.kind === "missing") throw noValue(text, storage.why);
    if (storage.kind === "bytes")
      throw new CallError(`${quote(text)} is in ${storage.where}, so it has no address.`);
    return {
      address: storage.address,
      romOffset: storage.romOffset,
      size: value.bits?.bytes ?? sizeOf(value.type),
      value,
    };
  }

  /** A program's own `enum { P1, P2 }` comes before the Game Boy's register P1, except as an address. */
  #isHiddenRegister({ name, isRegister, address }: KnownSymbol): boolean {
    return isRegister === true && (this.table.types.constant(name) ?? address) !== address;
  }

  noteAssumedType(name: string, { type, kind, size, isTypeAssumed }: KnownSymbol): void {
    const advice = `If that is wrong, define it with a type, or give one as in s16[${name}].`;
    if (kind === "block")
      this.table.notes.add(`${quote(name)} has ${size} bytes, and only the first was used.`);
    else if (!type)
      this.table.notes.add(`The size of ${quote(name)} is not known, so it was taken as one byte. ${advice}`);
    else if (isTypeAssumed && type !== "u8")
      this.table.notes.add(
        `The symbols give ${quote(name)} ${size} bytes and no type, so it was taken as a ${type}. ${advice}`,
      );
  }

  #noteDoubt(text: string): void {
    const doubt = this.table.types.doubtAbout(text);
    if (doubt) this.table.notes.add(doubt);
  }

  #noteSign({ name }: KnownSymbol): void {
    this.table.notes.add(
      `The symbols do not tell whether ${quote(name)} is signed, so it is never below 0. If it is, write s8[${name}].`,
    );
  }

  get #addressMap(): AddressMap {
    const { platform, rom } = this.machine.emulator;
    this.#knownMap ??= platform.addressMap(rom);
    return this.#knownMap;
  }

  #find(name: string): KnownSymbol | undefined {
    const symbol = this.table.get(name);
    if (symbol?.doubt) this.table.notes.add(symbol.doubt);
    const namesake = symbol && this.table.namesakeOf(symbol);
    if (namesake)
      this.table.notes.add(
        `${quote(name)} is defined as ${formatAddress(symbol.address)}, but this build has ${quote(namesake.name)} at ${formatAddress(namesake.address)}. To follow the build, give that name as its "address".`,
      );
    return symbol;
  }

  #couldBeBase(node: Node): boolean {
    if (node.type === "Literal") return Number(node.value) >= LEAST_BASE;
    // A pointer is a base, and a byte is an index.
    if (readTypeOf(node)) return !/^[us]8$/.test(readTypeOf(node) ?? "");
    if (!isName(node)) return isAddressOf(node);
    const symbol = this.table.get(print(node));
    return !symbol?.isConstant || symbol.address >= LEAST_BASE;
  }

  #refuseOffset({ name, address }: KnownSymbol): void {
    if (address >= SMALL_CONSTANT) return;
    if (this.#addressMap.isRom(address) || this.memory().find(address)?.region.kind === "rom")
      throw new CallError(
        `${quote(name)} is the constant ${formatAddress(address)}, and not an address. Add the address that it counts from or, for the ROM there, give the number.`,
      );
  }

  /** In `u8[table + index]` both names are addresses, and a sum or a multiple of addresses is never meant. */
  #refuseIndex(name: string, addends: ReturnType<typeof addendsOf>): void {
    const isPlace = (node: Node) => {
      const symbol = isName(node) ? this.table.get(print(node)) : undefined;
      return symbol ? !symbol.isConstant && symbol.offset === undefined : isAddressOf(node);
    };
    const places = addends.filter(({ node }) => isPlace(node));
    const isSum = places.reduce((sum, { sign }) => sum + sign, 0) > 1;
    const isAdded = ({ node, sign }: (typeof addends)[number]) =>
      sign > 0 && isName(node) && print(node) === name;
    const type = this.table.get(name)?.type ?? "u8";
    const advice = `Between brackets ${quote(name)} means its address. For its value, write ${type}[${name}] there`;
    if ((isSum && places.slice(1).some(isAdded)) || addends.some(({ node }) => isScaled(node, name)))
      throw new CallError(`${advice}; if the address is meant, &${name}.`);
    if (addends.slice(1).some(isAdded)) this.table.notes.add(`${advice}.`);
  }
}
