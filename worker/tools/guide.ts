/** The guide for agents. The MCP instructions and the skill both include it, and each adds how to make a call. */
export const guide = `romtab runs retro consoles in a browser tab, where a person can watch and play too.

1. loadMedia with a ROM's path. The machine is paused at frame 0 and moves only when told to. The same calls always give the same result.
2. frame stepAndShot (most games need 120 frames or more to reach a title), then input press. input layout gives the button names.
3. Use few calls: input sequence plays many steps, runUntil waits on memory, and "screenshot": true adds the picture. Reading RAM is cheaper and surer than looking.
4. To find a variable and its writer: input sequence with "sheet", then memory find with the number at two of its frames. If none is shown: memory search, play, searchNext, and repeat.
5. state save before a risk, and state load to try again. library history lists a game's runs, battery saves and removed items.
6. To find the code behind a change: watch lastWrite, then disasm routine. With source: breakpoint add at "main.c:61", cpu stepLine and locals. To play much in one call: script. To keep a test: regression.

To make a game: platform doc, build scaffold, then build run with "frames" after each edit. To mod one: watch origin, romPatch write, hook and create. graphics grid reads the screen as text.

A blank screen: frame verify, then platform doc.

Addresses are what the game's CPU sees: 49260, "0xC06C" or "$C06C". Bytes are hex. Lists are paged: pass "next" as "skip".

Each session has its own machine, and joins the game that the person opened if it has none. "machine" reaches another (host list). Machines survive reloads and restarts. A call that fails changes nothing, and its error says what to do. A long call stops after "timeBudget" seconds (default 50) and says "stopped"; call again to go on.`;
