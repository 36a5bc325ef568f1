// The entry point of the static site.

import "../styles/page.css";
import { startPlayground } from "./start.js";

void startPlayground("dagbolt.wasm");
