/**
 * Runs in the page before its script, and makes what is drawn independent of the machine's speed:
 * every patch of a crossing gets a frame, the stage's clock never leaps, and prediction never
 * outruns the server. It also draws only 20 frames a second, since each is drawn in software.
 */
export function installPacer(mostFramesAhead: number) {
  const PATCH_MS = 50;
  const LONGEST_STEP_MS = 100;
  const DEADLINE_MS = 5000;
  const request = window.requestAnimationFrame.bind(window);
  const waiting = [];
  let drawnAt = 0;
  let drawnSincePatch = false;
  /** Set while a frame is drawn. */
  let shortestStepMs;

  function draw(stepMs) {
    drawnAt = performance.now();
    shortestStepMs = stepMs;
    for (const callback of waiting.splice(0)) callback(drawnAt);
    shortestStepMs = undefined;
  }
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  request(function poll() {
    request(poll);
    if (performance.now() - drawnAt < PATCH_MS - 5) return;
    drawnSincePatch = true;
    draw(0);
  });

  // Deadlines, such as the one for a scene's images, must not pass because the machine is slow.
  const later = window.setTimeout.bind(window);
  window.setTimeout = (callback, ms = 0, ...rest) =>
    later(callback, ms >= DEADLINE_MS ? 10 * ms : ms, ...rest);

  function paceSession(session) {
    let seen;
    session.on('change', (link) => {
      if (link !== session.visit?.link) return;
      // Not for a hero that only waits, or a page that draws slowly would never catch up.
      const { visit, phase, countdown, leavingLeft } = session.visit.confirmed;
      const moment = [visit, phase, countdown, leavingLeft].join();
      if (phase === 0 || moment === seen) return;
      seen = moment;
      // After a stall the patches come all at once, and each stands for its own time.
      if (!drawnSincePatch) queueMicrotask(() => draw(PATCH_MS));
      drawnSincePatch = false;
    });
    const update = session.update.bind(session);
    let [last, paced] = [0, 0];
    session.update = (now) => {
      const { link } = session.visit ?? {};
      const ahead = link?.ready && !link.closed && link.input.pendingCount >= mostFramesAhead;
      if (!ahead) paced += now - last;
      last = now;
      update(paced);
    };
    return session;
  }

  window.pace = (stage) => {
    const [update, connect] = [stage.update.bind(stage), stage.connect.bind(stage)];
    let [last, paced] = [0, 0];
    stage.connect = (options) =>
      paceSession(connect({ ...options, limits: { silenceMs: 20_000 } }));
    stage.update = (now) => {
      // The page's timer for hidden tabs: while a frame is to come, that frame gets the time.
      if (shortestStepMs === undefined && waiting.length > 0) return;
      // However long the server takes over the crossing, the effect does not play out without it.
      const { hero, link } = stage.session?.visit ?? {};
      const hasLeft = hero?.phase === 1 && hero.countdown === 0 && !link.closed;
      if (!hasLeft) paced += Math.min(Math.max(now - last, shortestStepMs ?? 0), LONGEST_STEP_MS);
      last = now;
      update(paced);
    };
  };
}
