/** Debian's nginx on loopback, with all its files in a folder of its own. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import which from "which";
import { folderUntilStop, onStop } from "./cleanup.ts";

/** The recipe of nginx's manual. Like a plain `proxy_pass`, it adds no header that names the visitor. */
export const PASS_WEBSOCKETS =
  'proxy_http_version 1.1; proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection "upgrade";';

/** Debian leaves /usr/sbin off an ordinary user's PATH. */
export const findNginx = () =>
  which.sync("nginx", { nothrow: true, path: `${process.env.PATH}${delimiter}/usr/sbin` });

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** `directives` are those of its one location. */
export async function startNginx(directives) {
  const [folder, port] = [folderUntilStop(), await freePort()];
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (kind) => `${kind}_temp_path ${kind};`,
  );
  writeFileSync(
    join(folder, "nginx.conf"),
    `daemon off; master_process off; pid nginx.pid; events {}
    http { access_log off; ${temporary.join(" ")} server { listen 127.0.0.1:${port}; location / { ${directives} } } }`,
  );
  const child = spawn(findNginx(), ["-p", folder, "-c", "nginx.conf", "-e", "stderr"], {
    stdio: ["ignore", "ignore", "inherit"],
  });
  const exited = once(child, "exit");
  onStop(() => child.kill("SIGKILL") && exited);
  const isListening = () => {
    const socket = connect(port, "127.0.0.1");
    return once(socket, "connect").then(
      () => socket.destroy(),
      () => undefined,
    );
  };
  while (!(await isListening())) {
    if (child.exitCode !== null) throw new Error("nginx exited.");
    await sleep(20);
  }
  return { port, url: `http://127.0.0.1:${port}` };
}
