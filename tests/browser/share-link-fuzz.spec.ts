import { deepEqual, match } from "node:assert/strict";
import { deflateSync } from "node:zlib";
import { expect, test } from "@playwright/test";
import { decodeLink, encodeLink } from "../../site/model/share-link.js";
import { defaultWorkspace, toWorkspace } from "../../site/model/workspace.js";

/** `./build.sh fuzz` sets a duration such as 1m30s, and then the seed is fresh. */
const duration = process.env.FUZZ_TIME ?? "";
const seconds = [...duration.matchAll(/([\d.]+)([hms])/g)].reduce(
  (sum, [, count, unit]) => sum + Number(count) * { h: 3600, m: 60, s: 1 }[unit],
  0,
);
let state = duration ? (Date.now() % 2147483646) + 1 : 1;

function below(limit: number) {
  state = (state * 48271) % 2147483647;
  return state % limit;
}

const pick = <T>(choices: T[]) => choices[below(choices.length)];
const oddValues = [null, [], {}, [null], -1, 1e99, 0.5, true, "", "<b>", "\ud800", { toString: 1 }, { length: 1e9 }];

/** Replaces some of the values in a JSON tree. */
function bend(value: unknown): unknown {
  if (below(8) === 0) return pick(oddValues);
  if (Array.isArray(value)) return value.map(bend);
  if (typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, bend(member)]));
}

function damage(link: string) {
  const at = below(link.length);
  return pick([link, link, link.slice(0, at), link.slice(0, at) + pick([..."%=A_/{é\n"]) + link.slice(at + below(3))]);
}

const compiler = { id: "hexagon", options: "-O0", filters: { labels: false } };
const clientState = { sessions: [{ language: "llvm", source: "ret", compilers: [compiler, compiler] }] };
const packed = (data: unknown) => deflateSync(JSON.stringify(data)).toString("base64url");
const linkForms = [
  () => `#v1=${packed(bend(defaultWorkspace))}`,
  () => `#clientstate=${packed(bend(clientState))}`,
  () => `#${encodeURIComponent(JSON.stringify(bend(clientState)))}`,
  () => `#/clientstate/${Buffer.from(JSON.stringify(bend(clientState))).toString("base64")}`,
];

test("any link gives a sound workspace that can be shared again, or a message for the user", async () => {
  test.setTimeout(0);
  const end = Date.now() + 1000 * seconds;
  const outcomes = { opened: 0, refused: 0 };
  for (let count = 0; count < 500 || Date.now() < end; count++) {
    const link = damage(pick(linkForms)());
    const outcome = await decodeLink(link).catch((error: Error) => error);
    if (outcome instanceof Error) {
      outcomes.refused++;
      match(outcome.message, /^This link /, link);
    } else {
      outcomes.opened++;
      deepEqual(toWorkspace(outcome), outcome, link);
      deepEqual(await decodeLink(await encodeLink(outcome)), outcome, link);
    }
  }
  if (duration) console.log(outcomes);
  expect(Math.min(outcomes.opened, outcomes.refused)).toBeGreaterThan(50);
});
