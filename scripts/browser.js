// Lets a script use the tests' Chromium helper, which is TypeScript that Node 20 cannot import.
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { findPrograms } from './programs.js';

const helper = new URL('../node_modules/.cache/waygate/browser.mjs', import.meta.url);
await build({
  entryPoints: [fileURLToPath(new URL('../client/src/testing/browser.ts', import.meta.url))],
  outfile: fileURLToPath(helper),
  format: 'esm',
});
const { launchChromium, servePage } = await import(helper);

/** Opens a page that runs `entry`, a path from the root, and gives `use` the page once it is ready. */
export async function withPage(entry, use) {
  Object.assign(process.env, findPrograms(process.env, false).variables);
  const browser = await launchChromium();
  let site;
  try {
    site = await servePage(new URL(`../${entry}`, import.meta.url));
    const page = await browser.newPage();
    const failed = new Promise((_, reject) => page.on('pageerror', reject));
    const run = async () => {
      await page.goto(site.url);
      await page.waitForSelector('body[data-ready]', { state: 'attached' });
      return use(page);
    };
    return await Promise.race([run(), failed]);
  } finally {
    await browser.close();
    await site?.close();
  }
}
