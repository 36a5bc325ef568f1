import { context } from "esbuild";

/** Serves dist/ on a free port for the whole run. Test workers read the configuration afterwards and find SITE_URL. */
export default async function serveSite() {
  const server = await context({});
  const { port } = await server.serve({ servedir: "dist", host: "127.0.0.1", port: 0 });
  process.env.SITE_URL = `http://127.0.0.1:${port}/`;
  return () => server.dispose();
}
