import "@xterm/xterm/css/xterm.css";
import { Terminal } from "@xterm/xterm";

export function mount(host) {
  const terminal = new Terminal({ rows: 5, cols: 50 });
  let received = "";
  terminal.onData((data) => {
    received += data;
  });
  terminal.open(host);
  return { text: () => received };
}
