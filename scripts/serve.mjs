// Serves dist/ on the loopback address until it is stopped.

import { context } from "esbuild";

const host = "127.0.0.1";
const server = await context({});
try {
  const { port } = await server.serve({ servedir: "dist", host, port: Number(process.env.PORT || 8080) });
  console.log(`Dagbolt is at http://${host}:${port}/`);
} catch (error) {
  console.error(`Could not serve the site (set PORT to try another port): ${error instanceof Error ? error.message : error}`);
  process.exit(1);
}
