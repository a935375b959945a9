import { Bot, FolderOpen, Play } from "lucide-preact";
import { showConnect } from "../../screens/connect/connect-dialog.tsx";
import { openFiles } from "../../screens/library/files/accept-files.ts";
import { Button, chooseFiles } from "../../ui/controls.tsx";

const OFFERS = [
  {
    icon: Play,
    title: "Play the demo",
    text: "Star Catcher, a small NES game that comes with its source.",
    act: async () => (await import("../../screens/library/files/demo.ts")).openDemo(),
  },
  {
    icon: FolderOpen,
    title: "Open a ROM",
    text: "Or drop files, archives or a folder here. They stay in this browser.",
    act: async () => openFiles(await chooseFiles({ multiple: true })),
  },
  {
    icon: Bot,
    title: "Connect an agent",
    text: "Let it play, test and debug over MCP while you watch or join in.",
    act: showConnect,
  },
];

export function Welcome() {
  return (
    <section class="page welcome">
      <h2>
        Retro consoles in a tab,
        <br />
        <em>for you and your agent.</em>
      </h2>
      <p class="quiet">
        romtab plays, tests and debugs games for consoles from the Atari 2600 to the Game Boy Advance. Every
        frame is recorded, so you can always go back. It works offline.
      </p>
      <div class="offers">
        {OFFERS.map(({ icon, title, text, act }) => (
          <Button key={title} class="offer" icon={icon} onClick={act}>
            <strong>{title}</strong>
            <span class="quiet">{text}</span>
          </Button>
        ))}
      </div>
    </section>
  );
}
