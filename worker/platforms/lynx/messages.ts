/** These are the debug registers that Gearlynx added to Mikey. */

import { hexDigits } from "../../base/hex.ts";
import type { MessageChannels } from "../contract/messages.ts";
import { stringOn } from "../shared/message-text.ts";

const Register = {
  END: 0xfdc0,
  CHARACTER: 0xfdc1,
  HEX: 0xfdc2,
  STRING_LOW: 0xfdc3,
  STRING_HIGH: 0xfdc4,
} as const;

export const messages: MessageChannels = (printer) => ({
  printed(_kind, address, written) {
    const value = written & 0xff;
    if (address === Register.END && value !== 0) printer.write("", "\n");
    else if (address === Register.CHARACTER) printer.write("", String.fromCharCode(value));
    else if (address === Register.HEX) printer.write("", hexDigits(value));
    else if (address === Register.STRING_LOW) printer.remember("stringLow", value);
    else if (address === Register.STRING_HIGH)
      printer.write("", stringOn(printer.bus(), (value << 8) | Number(printer.recall("stringLow") ?? 0)));
  },
});
