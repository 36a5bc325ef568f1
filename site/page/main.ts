// The entry point of the static site.

import "../styles/page.css";
import { html } from "../lib/dom.js";
import { keepOffline } from "./offline.js";
import { startPlayground } from "./start.js";

/** The download for offline use waits this long after the first result, so as not to slow the first graph. */
const offlineDelay = 1000;

async function main(): Promise<void> {
  const guide = html("a", { href: "guide.html" }, "Guide");
  const notices = await startPlayground(`dagbolt.wasm?v=${SITE_VERSION}`, guide);
  setTimeout(keepOffline, offlineDelay, notices);
}

void main();
