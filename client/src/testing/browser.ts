// Chromium for tests and scripts. Nothing here needs Jest until `describeInBrowser` is called.
import { createServer } from 'node:http';
import { basename, extname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';

const UNWANTED_FEATURES = [
  // Each window would load these pages of its own, which costs more than loading ours.
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
  'WebUIOmniboxFullPopup',
  'InitialWebUI',
  'PreloadTopChromeWebUI',
  'SpareRendererForSitePerProcess',
  // Our list replaces Playwright's, which has these.
  'AimEnabled',
  'AvoidCorsURLLoaderRestartOnRedirect',
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsFirstBalancedModeAutoEnable',
  'HttpsUpgrades',
  'LensOverlay',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PaintHolding',
  'PreconnectToSearch',
  'ThirdPartyStoragePartitioning',
];
const FLAGS = [
  `--disable-features=${UNWANTED_FEATURES.join()}`,
  '--disable-background-networking',
  '--disable-component-update',
  '--no-pings',
  '--use-angle=swiftshader',
  '--enable-unsafe-swiftshader',
];
/** Only WebGL then goes through the emulated GPU, and not the whole page. */
const SOFTWARE_COMPOSITING = ['--disable-gpu-compositing'];

export function launchChromium(flags = SOFTWARE_COMPOSITING): Promise<Browser> {
  const executablePath = process.env.WAYGATE_TEST_CHROMIUM;
  if (!executablePath) throw new Error('Set WAYGATE_TEST_CHROMIUM to the path of Chromium.');
  return chromium.launch({ executablePath, args: [...FLAGS, ...flags] });
}

export interface PageOptions extends BrowserContextOptions {
  /** Errors that the test provokes on purpose. Any other fails it. */
  allowErrors?: RegExp;
  /** Runs before the page is loaded: the place for routes and init scripts. */
  prepare?: (page: Page) => Promise<unknown>;
}

export interface TestBrowser {
  /**
   * Opens a page with storage of its own, 640 × 480 by default. It is closed after the test that
   * opened it, or after the suite if `beforeAll` did.
   */
  open(url: string, options?: PageOptions): Promise<Page>;
}

/**
 * A `describe` with one Chromium, skipped where there is none. An uncaught exception or a
 * `console.error` in any page fails the test that was running.
 */
export function describeInBrowser(
  name: string,
  suite: (browser: TestBrowser) => void,
  flags?: string[],
): void {
  (process.env.WAYGATE_TEST_CHROMIUM ? describe : describe.skip)(name, () => {
    let browser: Browser;
    let pagesOfTest: Page[] | undefined;
    const errors: string[] = [];

    beforeAll(async () => {
      browser = await launchChromium(flags);
    });
    beforeEach(() => {
      pagesOfTest = [];
    });
    afterEach(async () => {
      const seen = errors.splice(0);
      await Promise.all((pagesOfTest ?? []).map((page) => page.context().close()));
      pagesOfTest = undefined;
      errors.length = 0;
      if (seen.length > 0) throw new Error(`Errors in the page:\n${seen.join('\n')}`);
    });
    afterAll(() => browser?.close());

    suite({
      async open(url, { allowErrors, prepare, ...options } = {}) {
        const viewport = { width: 640, height: 480 };
        const page = await (await browser.newContext({ viewport, ...options })).newPage();
        pagesOfTest?.push(page);
        const note = (text: string) => allowErrors?.test(text) || errors.push(text);
        page.on('pageerror', (error) => note(error.stack || error.message));
        page.on('console', (message) => {
          const { url: source } = message.location();
          if (message.type() !== 'error' || source.endsWith('/favicon.ico')) return;
          note(`${message.text()} (${source})`);
        });
        await prepare?.(page);
        await page.goto(url);
        return page;
      },
    });
  });
}

export interface TestSite {
  url: string;
  close(): Promise<void>;
}

const BLANK_PAGE =
  '<!doctype html><body style="margin:0"><script type="module" src="main.js"></script>';
const TYPES: Record<string, string> = {
  '': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.json': 'application/json',
  '.png': 'image/png',
};

/**
 * Bundles `entry` and serves it on loopback, as the script of a blank page. `files` adds to or
 * replaces what is served, by path.
 */
export async function servePage(
  entry: URL,
  files: Record<string, string | Uint8Array> = {},
): Promise<TestSite> {
  const { outputFiles } = await build({
    entryPoints: { main: fileURLToPath(entry) },
    bundle: true,
    format: 'esm',
    target: 'es2022',
    outdir: 'page',
    write: false,
  });
  const served = new Map<string, string | Uint8Array>([
    ['/', BLANK_PAGE],
    ...outputFiles.map(({ path, contents }) => [`/${basename(path)}`, contents] as const),
    ...Object.entries(files),
  ]);
  const server = createServer((request, response) => {
    const [path = '/'] = (request.url ?? '/').split('?');
    const body = served.get(path);
    const type = TYPES[extname(path)] ?? 'application/octet-stream';
    response.writeHead(body === undefined ? 404 : 200, { 'content-type': type }).end(body);
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { port } = server.address() as { port: number };
  return {
    url: `http://127.0.0.1:${port}/`,
    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(() => resolve()));
    },
  };
}
