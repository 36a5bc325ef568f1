// Answers each layout problem with its layout, away from the page's thread.

import { layOut } from "./lay-out.js";
import type { Problem } from "./problem.js";

self.addEventListener("message", ({ data }: MessageEvent<Problem>) => self.postMessage(layOut(data)));
