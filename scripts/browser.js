// Lets a script use the tests' Chromium helper.
import { importTs } from './import-ts.js';

const helper = new URL('../client/src/testing/browser.ts', import.meta.url);
const { launchChromium, servePage } = await importTs(helper);

/** Opens a page that runs `entry`, a path from the root, and gives `use` the page once it is ready. */
export async function withPage(entry, use) {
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
