// Plays the game page in Chromium against a real node.
import { jest } from '@jest/globals';
import type { Page } from 'playwright-core';
import { LETTERS } from '../../../stage/testing/letters.ts';
import type { PageOptions, TestBrowser } from '../../../testing/browser.ts';
import { installPacer } from './pacer.ts';
import { installRecorder } from './recorder.ts';

/** One scene of the test game, pixel for pixel. */
const VIEWPORT = { width: 320, height: 192 };
const FLOOR = 176;
/** On both sides: the page predicts control before the server gives it. */
const IN_CONTROL = { state: 'playing', confirmed: 0 };

/** Only bounds a hang: in software, on a busy machine, a page takes long to start. */
const PATIENCE_MS = 60_000;
jest.setTimeout(3 * PATIENCE_MS);

let guests = 0;

interface PlayOptions extends PageOptions {
  /** Prediction stands still while the server has this many of its frames yet to take. */
  mostFramesAhead?: number;
}

export function openPage(
  browser: TestBrowser,
  url: string,
  { mostFramesAhead = 6, ...options }: PlayOptions = {},
) {
  return browser.open(url, {
    viewport: VIEWPORT,
    ...options,
    async prepare(page) {
      page.setDefaultTimeout(PATIENCE_MS);
      await page.addInitScript(installPacer, mostFramesAhead);
      await page.addInitScript(installRecorder, LETTERS);
      await options.prepare?.(page);
    },
  });
}

/** Opens the page as a guest, and waits for control. */
export async function join(
  browser: TestBrowser,
  url: string,
  { name = `Guest ${++guests}`, ...options }: PlayOptions & { name?: string } = {},
) {
  const page = await openPage(browser, `${url}/?name=${encodeURIComponent(name)}`, options);
  await untilFrame(page, IN_CONTROL);
  await takeEffects(page);
  return page;
}

/** Waits until the latest frame has these values, and returns it. */
export async function untilFrame(page: Page, wanted: Record<string, unknown>) {
  const found = await page.waitForFunction((entries) => {
    const frame = window.film?.at(-1);
    return frame && entries.every(([key, value]) => frame[key] === value) && frame;
  }, Object.entries(wanted));
  return found.jsonValue();
}

export function untilIn(page: Page, scene: string) {
  return untilFrame(page, { scene, ...IN_CONTROL });
}

/** Waits for a spare link that has its scene loaded. */
export function untilLinked(page: Page, scene: string) {
  return page.waitForFunction(
    (id) => [...window.waygate.session.links].some((link) => link.sceneId === id && link.ready),
    scene,
  );
}

/** Keeps every scene that is not loaded yet from starting, until the result is called. */
export async function holdLoads(page: Page) {
  await page.evaluate(() => {
    const held = new Promise((resolve) => {
      window.releaseLoads = resolve;
    });
    window.waygate.on('load', (load) => load.holdActivation(held));
  });
  return () => page.evaluate(() => window.releaseLoads());
}

/** The frames since the last call. */
export function takeFilm(page: Page) {
  return page.evaluate(() => window.film.splice(0));
}

/** The effects that have been played since the last call, but for the login's. */
export function takeEffects(page: Page) {
  return page.evaluate(() => window.effects.splice(0));
}

/** Returns the number of the visit that it leads to. */
export function startWarp(page: Page, destination: object) {
  return page.evaluate((to) => {
    const { session } = window.waygate;
    session.send('warp', to);
    return session.visit.number + 1;
  }, destination);
}

/** Puts the hero on the floor of a scene, with a cut, and starts a fresh film. */
export async function warp(page: Page, scene: string, x: number, y = FLOOR) {
  const visit = await startWarp(page, { scene, x, y, effect: 'none' });
  await untilFrame(page, { visit, scene, ...IN_CONTROL });
  await takeFilm(page);
}

/** Holds a key until the hero is on the other side, and waits for control in `scene`. */
export async function cross(page: Page, key: string, scene: string) {
  const visit = await page.evaluate(() => {
    const { session, controls } = window.waygate;
    // Here, since a release sent by the test could come after control has returned.
    const off = session.on('visit', () => {
      off();
      controls.releaseAll();
    });
    return session.visit.number + 1;
  });
  await page.keyboard.down(key);
  const frame = await untilFrame(page, { visit, scene, ...IN_CONTROL });
  await page.keyboard.up(key);
  return frame;
}

/** Waits until the server has taken five more frames, and gives its hero. */
export async function serverHero(page: Page) {
  const sent = await page.evaluate(() => window.waygate.session.visit.link.input.sentCount);
  await page.waitForFunction(
    (count) => window.waygate.session.visit.link.input.lastProcessed > count + 5,
    sent,
  );
  return page.evaluate(() => window.waygate.session.visit.confirmed);
}

/** The values that one field took over a film, without repeats in a row. */
export function course(film: Record<string, unknown>[], field: string) {
  return film.map((frame) => frame[field]).filter((value, i, all) => value !== all[i - 1]);
}

/** Whenever the hero had control, its own scene filled the middle of the screen. */
export function expectNeverCovered(film: { phase: number; scene: string; row: string }[]) {
  const controlled = film.filter(({ phase, row }) => phase === 0 && row !== 'lost');
  expect(controlled.length).toBeGreaterThan(0);
  const middle = ({ row }) => row.slice(7, 13);
  const colour = ({ scene }) => scene[0].toUpperCase().repeat(6);
  expect(controlled.filter((frame) => middle(frame) !== colour(frame))).toEqual([]);
}
