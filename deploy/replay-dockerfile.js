// Runs the Dockerfile's steps in a clean folder, with no Docker, and plays on the result.
// It proves the steps and the files copied. It knows nothing of the base image or its users.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  statSync,
} from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { root } from '../scripts/checkout.js';

const START_MS = 60_000;
const scratch = mkdtempSync(join(tmpdir(), 'waygate-image-'));
const linesOf = (file) =>
  readFileSync(join(root, file), 'utf8')
    .split('\n')
    .filter((line) => line && !line.startsWith('#'));

/** The checkout as .dockerignore leaves it. That file only allows names, and bars endings. */
function makeContext() {
  const [first, ...rules] = linesOf('.dockerignore');
  assert(first === '*' && rules.every((rule) => /^(!|\*\*\/\*?)[\w.-]+$/.test(rule)));
  const barred = rules.filter((rule) => rule.startsWith('**/')).map((rule) => rule.slice(3));
  const isBarred = (name) =>
    barred.some((rule) => (rule.startsWith('*') ? name.endsWith(rule.slice(1)) : name === rule));
  const context = join(scratch, 'context');
  for (const name of rules.filter((rule) => rule.startsWith('!')).map((rule) => rule.slice(1))) {
    const filter = (path) => !isBarred(basename(path));
    cpSync(join(root, name), join(context, name), { recursive: true, filter });
  }
  return context;
}

function copy(words, image, sources) {
  const from = words[0].startsWith('--from=') ? words.shift().slice(7) : 'context';
  const target = join(image.cwd, words.pop());
  for (const source of words.map((word) => join(sources[from], word))) {
    const intoFolder = statSync(source).isFile() && (target.endsWith('/') || existsSync(target));
    const options = { recursive: true, verbatimSymlinks: true };
    cpSync(source, intoFolder ? join(target, basename(source)) : target, options);
  }
}

function build() {
  const sources = { context: makeContext() };
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('WAYGATE_'));
  const PATH = `${dirname(process.execPath)}:${process.env.PATH}`;
  let image;
  for (const line of linesOf('Dockerfile')) {
    const [step, ...words] = line.split(' ');
    console.log(line);
    if (step === 'FROM') {
      const name = words[2] ?? 'final';
      image = { folder: join(scratch, name), env: { ...Object.fromEntries(inherited), PATH } };
      sources[name] = image.folder;
    } else if (step === 'WORKDIR') {
      image.cwd = join(image.folder, words[0]);
      mkdirSync(image.cwd, { recursive: true });
    } else if (step === 'COPY') {
      copy(words, image, sources);
    } else if (step === 'ENV') {
      Object.assign(image.env, Object.fromEntries(words.map((word) => word.split('='))));
    } else if (['ENTRYPOINT', 'CMD', 'HEALTHCHECK'].includes(step)) {
      const inImage = (word) => (word.startsWith('/') ? join(image.folder, word) : word);
      image[step] = JSON.parse(line.slice(line.indexOf('['))).map(inImage);
    } else if (['USER', 'EXPOSE'].includes(step) || words[0] === 'chown') {
      console.log('  (not replayed)');
    } else {
      assert.equal(step, 'RUN');
      execFileSync('sh', ['-c', words.join(' ')], {
        cwd: image.cwd,
        env: image.env,
        stdio: 'inherit',
      });
    }
  }
  // Nothing may be found in them by accident.
  for (const folder of Object.values(sources)) {
    if (folder !== image.folder) rmSync(folder, { recursive: true });
  }
  return image;
}

async function play({ cwd, env: imageEnv, ENTRYPOINT, CMD, HEALTHCHECK }) {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  const url = `http://127.0.0.1:${port}`;
  const own = { WAYGATE_HOST: '127.0.0.1', WAYGATE_PORT: String(port), WAYGATE_LOG_LEVEL: 'error' };
  const options = { cwd, env: { ...imageEnv, ...own } };
  const run = ([program, ...args], stdio) => execFileSync(program, args, { ...options, stdio });

  assert.throws(() => run(HEALTHCHECK, 'ignore'), 'the health check passes with no node');
  const [program, ...args] = [...ENTRYPOINT, ...CMD];
  const node = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(node, 'exit');
  try {
    await once(node.stdout, 'data', { signal: AbortSignal.timeout(START_MS) });
    run(HEALTHCHECK, 'inherit');
    for (const path of ['/', '/assets/game.js', '/assets/admin.js']) {
      assert.equal((await fetch(url + path)).status, 200, path);
    }
    run([...ENTRYPOINT, 'load', '--url', url, '--players', '5', '--seconds', '8'], 'inherit');
    run([...ENTRYPOINT, 'backup', 'backup.db'], 'inherit');
  } finally {
    node.kill('SIGTERM');
  }
  assert.deepEqual(await ended, [0, null]);
}

try {
  await play(build());
  console.log(`The Dockerfile's steps work on Node ${process.versions.node}.`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
