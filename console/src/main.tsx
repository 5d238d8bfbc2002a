// The shared styles come first, so that a feature's own can override them.
import "./ui/base.css";
import "./ui/page.css";
import "./ui/markdown.css";
import "./shell/shell.css";

import { render } from "preact";
import { App, start } from "./shell/App";

start();
render(<App />, document.getElementById("app") as HTMLElement);
