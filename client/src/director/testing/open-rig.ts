import { type PageOptions, servePage, type TestBrowser } from '../../testing/browser.ts';

export const RED = [255, 0, 0];
export const BLUE = [0, 0, 255];
export const GREEN = [0, 255, 0];
export const YELLOW = [255, 255, 0];
export const BLACK = [0, 0, 0];

/** Serves the rig for a suite, and returns the function that opens it. */
export function serveRig(browser: TestBrowser) {
  let site;
  beforeAll(async () => {
    site = await servePage(new URL('./rig.ts', import.meta.url));
  });
  afterAll(() => site?.close());
  return async ({ renderer = 'webgl', ...options }: PageOptions & { renderer?: string } = {}) => {
    const page = await browser.open(`${site.url}?renderer=${renderer}`, options);
    await page.waitForFunction(() => globalThis.rig);
    return page;
  };
}

/** Matches a colour to within 2 on each channel. */
export function near(color: number[], tolerance = 2) {
  return color.map((channel) => expect.closeTo(channel, -Math.log10(2 * tolerance + 1)));
}
