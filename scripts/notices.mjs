// Gathers the licences of the code by others that the site and the packages hold.

import { readFileSync } from "node:fs";
import { goRoot } from "./bundle-plugins.mjs";

/**
 * @param {string[]} bundledFiles the source files that went into the bundles
 * @returns {string}
 */
export function thirdPartyNotices(bundledFiles) {
  const packages = new Set(bundledFiles.flatMap((file) => file.match(/(?<=node_modules\/)(?:@[^/]+\/)?[^/]+/) ?? []));
  const owners = [
    ["Go's runtime and standard library", goRoot],
    ...[...packages].sort().map((name) => [name, `node_modules/${name}`]),
  ];
  const notices = owners.map(([name, folder]) => `== ${name} ==\n\n${readFileSync(`${folder}/LICENSE`, "utf8").trim()}\n`);
  return ["Dagbolt holds the following software by others.\n", ...notices].join("\n");
}
