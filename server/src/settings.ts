// A node's configuration. The command line's flags and variables are made from this one table.
import { z } from 'zod';
import { InputError } from '#shared/errors';
import { DEFAULT_LIMITS, type Limits } from '#shared/limits';
import { MAX_CAPACITY } from './game/prepare.ts';

export interface ServeOptions {
  host?: string;
  /** 0 takes any free port. */
  port?: number;
  /** A file path, or a `postgres://` URL. */
  database?: string;
  redis?: string;
  /** How clients reach this node. */
  publicUrl?: string;
  /** Signs guests' tokens. By default it is made once and stored in the database. */
  secret?: string;
  adminToken?: string;
  /** These two override the game's. */
  timing?: 'classic' | 'instant';
  capacity?: number;
  /** Other sites whose pages may use this server. */
  origins?: string[];
  /** The number of proxies in front of this node. */
  trustProxy?: number;
  logLevel?: 'debug' | 'info' | 'warn' | 'error' | 'silent';
  limits?: Partial<Limits>;
}

const whole = (min: number, max: number) => {
  const error = `expected a whole number from ${min} to ${max}`;
  const digits = (value: unknown) =>
    typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value;
  return z.preprocess(digits, z.int(error).min(min, error).max(max, error));
};
const url = (protocol: RegExp, example: string) =>
  z.url({ protocol, error: `expected a URL such as ${example}` });
const split = (value: unknown) =>
  typeof value === 'string' ? value.split(',').map((part) => part.trim()) : value;
const pairs = (value: unknown) => {
  const list = split(value);
  return Array.isArray(list)
    ? Object.fromEntries(list.map((pair) => String(pair).split('=')))
    : value;
};
const origin = url(/^https?$/, 'https://game.example').transform((text) => new URL(text).origin);
const limitFields = Object.fromEntries(
  Object.entries(DEFAULT_LIMITS).map(([name, value]) => [
    name,
    whole(1, 2 ** 31 - 1).default(value),
  ]),
) as unknown as { [K in keyof Limits]: z.ZodType<number> };

const limits = z
  .strictObject(limitFields)
  .refine((l) => l.leaseMs >= 2 * l.renewMs, 'leaseMs must be at least twice renewMs')
  .refine((l) => l.outageMs > l.leaseMs, 'outageMs must be longer than leaseMs')
  .refine((l) => l.saveMs >= l.sweepMs, 'saveMs must be at least sweepMs');

export const SETTINGS = z.strictObject({
  host: z.string().min(1).default('127.0.0.1').describe('the address to listen on (127.0.0.1)'),
  port: whole(0, 65_535).default(2567).describe('the port to listen on; 0 takes a free one (2567)'),
  database: z
    .string()
    .min(1)
    .default('waygate.db')
    .describe('a file path or a postgres:// URL (waygate.db)'),
  redis: url(/^rediss?$/, 'redis://127.0.0.1:6379')
    .optional()
    .describe('the URL of Redis, for calls between nodes'),
  publicUrl: url(/^https?$/, 'https://game.example/n1')
    .optional()
    .describe('how clients reach this node'),
  secret: z.string().min(1).optional().describe("signs guests' tokens (made once and stored)"),
  adminToken: z
    .string()
    .regex(/^[!-~]+$/, 'expected printable ASCII with no spaces')
    .optional()
    .describe('turns /admin on, behind this token'),
  timing: z.enum(['classic', 'instant']).optional().describe('classic or instant (classic)'),
  capacity: whole(1, MAX_CAPACITY).optional().describe('heroes in one copy of a scene (16)'),
  origins: z
    .preprocess(split, z.array(z.union([z.literal('*'), origin])))
    .default([])
    .describe('other sites whose pages may connect, with commas between, or *'),
  trustProxy: whole(0, 10).default(0).describe('the number of proxies in front of this node (0)'),
  logLevel: z
    .enum(['debug', 'info', 'warn', 'error', 'silent'])
    .default(process.stderr.isTTY ? 'warn' : 'info')
    .describe('debug, info, warn, error or silent (info; warn on a terminal)'),
  limits: z
    .preprocess(pairs, limits)
    .prefault({})
    .describe('limits to change, as name=value,name=value'),
});

export type Settings = z.output<typeof SETTINGS>;

export function flagOf(setting: string): string {
  return `--${setting.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

export function variableOf(setting: string): string {
  return `WAYGATE_${setting.replace(/[A-Z]/g, '_$&').toUpperCase()}`;
}

/** A bad value is an `InputError` that names the setting. It never repeats the value. */
export function readSettings(given: object): Settings {
  // An empty variable is how compose files say "not set".
  const set = Object.entries(given).filter(([, value]) => value !== '' && value !== undefined);
  const { data, error } = SETTINGS.safeParse(Object.fromEntries(set));
  if (error) {
    const [issue] = error.issues;
    const [name, ...inner] = (issue?.path ?? []).map(String);
    const setting = name ? `${flagOf(name)} (${variableOf(name)})` : 'settings';
    throw new InputError([setting, ...inner, issue?.message].join(': '));
  }
  if (data.redis && !/^postgres/i.test(data.database)) {
    throw new InputError('--redis (WAYGATE_REDIS): several nodes need a postgres:// --database');
  }
  return data;
}
