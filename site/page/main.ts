// The entry point of the static site.

import "../styles/page.css";
import { startPlayground } from "./start.js";

void startPlayground({ wasm: "dagbolt.wasm", layout: "layout.js" });
