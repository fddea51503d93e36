import { Child } from '../child.ts';
import type { GameSource, NodeProcess, NodeSample } from './node-process.ts';

/** A node that keeps its address through restarts. */
export class OwnNode {
  readonly name: string;
  readonly url: string;
  /** How it ended, each time that it was not told to. */
  readonly crashes: string[] = [];
  /** As of the last sample. */
  players = 0;
  readonly #source: GameSource;
  readonly #settings: object;
  #child: Child<NodeProcess> | undefined;
  #sample: NodeSample | undefined;
  #asking = false;

  constructor(name: string, port: number, source: GameSource, settings: object) {
    this.name = name;
    this.url = `http://127.0.0.1:${port}`;
    this.#source = source;
    this.#settings = { ...settings, port };
  }

  async start(): Promise<{ ownStep: boolean }> {
    const child = new Child<NodeProcess>(this.name, 'cluster/node-process');
    this.#child = child;
    this.#asking = true;
    void child.exited.then((how) => this.#child === child && this.crashes.push(how));
    return child.call('start', this.#source, this.#settings).finally(() => (this.#asking = false));
  }

  /** The answer to the last asking, if it has come: a paused node must not hold up the others. */
  sample(): NodeSample | undefined {
    const sample = this.#sample;
    this.#sample = undefined;
    if (this.#child && !this.#asking) {
      this.#asking = true;
      void this.#child
        .call('sample')
        .then((next) => {
          this.#sample = next;
          this.players = next.players;
        })
        // It has been stopped, or its crash is noted.
        .catch(() => {})
        .finally(() => (this.#asking = false));
    }
    return sample;
  }

  signal(signal: NodeJS.Signals): void {
    this.#child?.signal(signal);
  }

  async stop(signal?: NodeJS.Signals): Promise<void> {
    const child = this.#child;
    this.#child = undefined;
    this.players = 0;
    child?.signal('SIGCONT');
    await child?.stop(signal);
  }
}
