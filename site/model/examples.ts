import files from "virtual:examples";
import { targetIn, withoutTarget } from "./flags.js";
import { toWorkspace, type Workspace } from "./workspace.js";

/** A file of site/examples. docs/site.md describes its header. */
export interface Example {
  title: string;
  topic: string;
  workspace: Workspace;
}

function parse(file: string): Example {
  const headerEnd = file.indexOf("\n\n");
  const field = (name: string): string => file.slice(0, headerEnd).match(new RegExp(`^; ${name}: (.*)$`, "m"))?.[1] ?? "";
  const settings = Array.from(field("open").matchAll(/(\w+)=(?:"([^"]*)"|(\S+))/g), ([, name, quoted, bare = ""]) => [
    name,
    quoted ?? (/^(?:\d+|true)$/.test(bare) ? JSON.parse(bare) : bare),
  ]);
  const workspace = toWorkspace({
    source: file.slice(headerEnd + 2),
    note: field("look"),
    target: targetIn(field("flags")),
    flags: withoutTarget(field("flags")),
    ...Object.fromEntries(settings),
  });
  return { title: field("title"), topic: field("topic"), workspace };
}

/** The examples. The page opens on the first. */
export const examples: Example[] = files.map(parse);
