import { destination, type Logger, pino } from 'pino';
import type { Settings } from '../settings.ts';

/** Lines wait here while nobody reads them. Beyond it they are dropped, and the game goes on. */
const BUFFER_BYTES = 4 * 1024 * 1024;

/** JSON lines on standard error, with every secret of the settings blanked out of them. */
export function createLog(node: string, settings: Settings): Logger {
  const passwords = [settings.database, settings.redis]
    .map((url) => (url && URL.canParse(url) ? new URL(url).password : ''))
    .filter(Boolean)
    .map((password) => `:${password}@`);
  // As JSON spells them, since that is what is searched.
  const secrets = [settings.secret, settings.adminToken, ...passwords].flatMap((secret) =>
    secret ? [JSON.stringify(secret).slice(1, -1)] : [],
  );
  return pino(
    {
      level: settings.logLevel,
      base: { node },
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      hooks: {
        streamWrite: (line) =>
          secrets.reduce((text, secret) => text.replaceAll(secret, '[secret]'), line),
      },
    },
    destination({ dest: 2, sync: false, maxLength: BUFFER_BYTES }),
  );
}
