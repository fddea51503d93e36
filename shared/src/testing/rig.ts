import { heroAtGate } from '../hero/entry.ts';
import { type Hero, Phase, waitingHero } from '../hero/hero.ts';
import { type Contact, stepHero } from '../hero/step.ts';
import { type Input, NO_INPUT } from '../movement/body.ts';
import { Space, type Step } from '../movement/space.ts';
import { DEFAULT_RULES, type Rules } from '../rules.ts';
import { defineWorld, type SceneDefinition } from '../world/define-world.ts';
import { findGate, type Scene } from '../world/scene.ts';

export const TILE = 16;

/** One hero in one scene, stepped by hand. It begins at the `@`, in control. */
export class Rig {
  readonly scene: Scene;
  readonly rules: Rules;
  readonly space: Space;
  readonly closed = new Set<string>();
  readonly contacts: Contact[] = [];
  ownStep: Step | undefined;
  hero: Hero;

  constructor(map: string, gates: SceneDefinition['gates'] = {}, rules: Partial<Rules> = {}) {
    const { scenes, start } = defineWorld({ scenes: { here: { map, gates } } });
    this.scene = scenes.get('here') as Scene;
    this.rules = { ...DEFAULT_RULES, ...rules };
    this.space = new Space(this.scene, this.rules);
    const grounded = this.space.onGround(start);
    this.hero = { ...waitingHero(start, 1, 1), phase: Phase.playing, grounded };
  }

  /** Places the hero at a gate, with its client ready. */
  arrive(gate: string, approach = {}): Hero {
    const at = findGate(this.scene, gate);
    this.hero = heroAtGate(this.scene, this.rules, at, { visit: 2, facing: 1, ...approach });
    this.hero.ready = true;
    return this.hero;
  }

  step(input: Partial<Input> = {}, ticks = 1): Hero {
    for (let i = 0; i < ticks; i++) {
      const { scene, rules, closed, ownStep: step } = this;
      const contact = stepHero(
        this.hero,
        { ...NO_INPUT, ...input },
        { scene, rules, closed, step },
      );
      if (contact) this.contacts.push(contact);
    }
    return this.hero;
  }

  /** Returns the number of ticks that it took. */
  stepUntil(input: Partial<Input>, done: (hero: Hero) => unknown): number {
    for (let ticks = 1; ticks <= 600; ticks++) if (done(this.step(input))) return ticks;
    throw new Error(`never true: ${String(done)}`);
  }

  /** The ticks that the hero spends in each phase until it has control, as `[phase, ticks]`. */
  playOut(): [string, number][] {
    const phases: [string, number][] = [];
    while (this.hero.phase !== Phase.playing) {
      const { phase } = this.hero;
      const ticks = this.stepUntil({}, (hero) => hero.phase !== phase);
      phases.push([Object.keys(Phase)[phase], ticks]);
    }
    return phases;
  }

  /** What the hero has met, as `gate right` or `hazard`. */
  get met(): string[] {
    return this.contacts.map((c) => ('gate' in c ? `${c.type} ${c.gate.id}` : c.type));
  }
}
