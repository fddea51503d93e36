// A process of our own, whose methods are called by message. It never outlives its parent.
import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { InputError, messageOf } from '#shared/errors';
import { packageRoot } from '#server/package-paths';
import { LOAD_LIMITS } from './limits.ts';

interface Question {
  id: number;
  method: string;
  args: unknown[];
}

interface Answer {
  id: number;
  value?: unknown;
  error?: { message: string; input: boolean };
}

type Methods<T> = { [K in keyof T]: (...args: never[]) => unknown };

export class Child<T extends Methods<T>> {
  /** Resolves with its exit status or signal. */
  readonly exited: Promise<string>;
  readonly #name: string;
  readonly #process: ChildProcess;
  readonly #waiting = new Map<number, (answer: Answer) => void>();
  #questions = 0;

  /** `module` is under loadtest/src, and calls `answerParent`. */
  constructor(name: string, module: string) {
    // The operator's settings are for their real nodes, and may name their real database.
    const env = Object.fromEntries(
      Object.entries(process.env).filter(([variable]) => !variable.startsWith('WAYGATE_')),
    );
    this.#name = name;
    // In a process group of its own, since after Ctrl-C the audit still needs it.
    this.#process = fork(join(packageRoot, 'dist/loadtest/src', `${module}.js`), {
      env,
      detached: true,
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    this.#process.on('message', (answer: Answer) => this.#waiting.get(answer.id)?.(answer));
    this.exited = once(this.#process, 'exit').then(([status, signal]) => {
      const error = { message: `${name} ended (${signal ?? status})`, input: false };
      for (const [id, settle] of this.#waiting) settle({ id, error });
      return String(signal ?? status);
    });
  }

  call<K extends keyof T & string>(
    method: K,
    ...args: Parameters<T[K]>
  ): Promise<Awaited<ReturnType<T[K]>>> {
    const id = ++this.#questions;
    return new Promise((resolve, reject) => {
      const fail = (why: string) =>
        settle({ id, error: { message: `${this.#name} ${why}`, input: false } });
      const timer = setTimeout(fail, LOAD_LIMITS.answerMs, 'did not answer');
      const settle = ({ value, error }: Answer) => {
        clearTimeout(timer);
        this.#waiting.delete(id);
        if (error) reject(new (error.input ? InputError : Error)(error.message));
        else resolve(value as Awaited<ReturnType<T[K]>>);
      };
      this.#waiting.set(id, settle);
      const question: Question = { id, method, args };
      this.#process.send(question, (error) => error && fail('has ended'));
    });
  }

  signal(signal: NodeJS.Signals): void {
    this.#process.kill(signal);
  }

  /** Kills it if the signal does not end it in time. */
  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
    const timer = setTimeout(() => this.signal('SIGKILL'), LOAD_LIMITS.stopMs);
    this.signal(signal);
    await this.exited;
    clearTimeout(timer);
  }
}

export function answerParent<T extends Methods<T>>(methods: T): void {
  const answer = async ({ id, method, args }: Question): Promise<Answer> => {
    try {
      return { id, value: await methods[method as keyof T](...(args as never[])) };
    } catch (error) {
      return { id, error: { message: messageOf(error), input: error instanceof InputError } };
    }
  };
  process.on('message', (question: Question) => {
    void answer(question).then((reply) => process.send?.(reply, () => {}));
  });
  process.on('disconnect', () => process.exit());
}
