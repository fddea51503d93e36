import { copyFields, type Fields, type Hero } from '#shared/hero/hero';
import { HeroState } from '#shared/state';
import type { Game } from '../game/prepare.ts';
import type { PlayerRecord } from '../ports/records.ts';
import type { Visit } from '../sim/player.ts';
import { Layout } from './wire.ts';

/** `extra` is the id of that map's structure. */
type HeroFields = Fields & { name: string; cue: string; data: string; extra: number };

export const HERO = new Layout<HeroFields>(HeroState);
const { bit } = HERO;
export const NO_NUMBERS: Numbers = [];
const NOBODY: readonly HeroImage[] = [];

/** A game's own numbers, by slot. Each keeps its slot for as long as it is there. */
export type Numbers = readonly ([name: string, value: number] | undefined)[];

/** A hero as the last patch has it. */
export interface HeroImage extends HeroFields {
  readonly id: string;
  /** No other has it while this one is there, nor in the patch that takes this one away. */
  readonly slot: number;
  /** The id of its structure. */
  readonly structure: number;
  /** A bit for each field that the last update changed. */
  changed: number;
  /** What is in `extra`, and what was before the last update. They are one object if nothing changed. */
  numbers: Numbers;
  numbersBefore: Numbers;
  /** What `name` and `data` were taken from. */
  record: PlayerRecord | undefined;
}

/** A room's heroes in their synchronized form. Every client gets them all. */
export class HeroImages {
  readonly all = new Map<string, HeroImage>();
  /** Of the last update. */
  come = NOBODY;
  gone = NOBODY;
  readonly #game: Game;
  readonly #newStructure: () => number;
  readonly #free: Pick<HeroImage, 'slot' | 'structure' | 'extra'>[] = [];

  constructor(game: Game, newStructure: () => number) {
    this.#game = game;
    this.#newStructure = newStructure;
  }

  update(visits: ReadonlyMap<string, Visit>): void {
    const { all } = this;
    this.come = this.gone = NOBODY;
    for (const visit of visits.values()) {
      this.#copy(visit, all.get(visit.player.id) ?? this.#add(visit.player.id));
    }
    if (all.size === visits.size) return;
    for (const image of all.values()) {
      const { id, slot, structure, extra } = image;
      if (visits.has(id)) continue;
      all.delete(id);
      this.gone = [...this.gone, image];
      this.#free.push({ slot, structure, extra });
    }
  }

  #add(id: string): HeroImage {
    const { slot, structure, extra } = this.#free.pop() ?? {
      slot: this.all.size,
      structure: this.#newStructure(),
      extra: this.#newStructure(),
    };
    const image = blankImage(id, slot, structure, extra);
    this.all.set(id, image);
    this.come = [...this.come, image];
    return image;
  }

  #copy({ hero, cue, player: { record } }: Visit, image: HeroImage): void {
    image.changed = differences(hero, image);
    if (image.changed !== 0) copyFields(hero, image);
    if (cue !== image.cue) {
      image.cue = cue;
      image.changed |= bit.cue;
    }
    if (this.#game.rules.ownStep) {
      image.numbersBefore = image.numbers;
      image.numbers = numbersAfter(image.numbers, hero.extra);
    }
    if (record === image.record) return;
    const data = this.#game.playerData.shown(record.data.value);
    image.changed |=
      (image.name === record.name ? 0 : bit.name) | (image.data === data ? 0 : bit.data);
    image.record = record;
    image.name = record.name;
    image.data = data;
  }
}

/** The same list, if nothing has changed. */
function numbersAfter(before: Numbers, extra: Hero['extra']): Numbers {
  const left = new Map(Object.entries(extra));
  const after = before.map((entry): Numbers[number] => {
    const value = entry && left.get(entry[0]);
    if (!entry || value === undefined) return undefined;
    left.delete(entry[0]);
    return Object.is(value, entry[1]) ? entry : [entry[0], value];
  });
  for (const entry of left) {
    const free = after.indexOf(undefined);
    after[free < 0 ? after.length : free] = entry;
  }
  return after.every((entry, slot) => entry === before[slot]) ? before : after;
}

/** Spelled out, since it runs for every hero and patch. */
function differences(a: Fields, b: Fields): number {
  return (
    (a.x === b.x ? 0 : bit.x) |
    (a.y === b.y ? 0 : bit.y) |
    (a.visit === b.visit ? 0 : bit.visit) |
    (a.phase === b.phase ? 0 : bit.phase) |
    (a.vx === b.vx ? 0 : bit.vx) |
    (a.vy === b.vy ? 0 : bit.vy) |
    (a.facing === b.facing ? 0 : bit.facing) |
    (a.direction === b.direction ? 0 : bit.direction) |
    (a.grounded === b.grounded ? 0 : bit.grounded) |
    (a.climbing === b.climbing ? 0 : bit.climbing) |
    (a.coyote === b.coyote ? 0 : bit.coyote) |
    (a.jumpBuffer === b.jumpBuffer ? 0 : bit.jumpBuffer) |
    (a.jumpHeld === b.jumpHeld ? 0 : bit.jumpHeld) |
    (a.pushed === b.pushed ? 0 : bit.pushed) |
    (a.countdown === b.countdown ? 0 : bit.countdown) |
    (a.gate === b.gate ? 0 : bit.gate) |
    (a.side === b.side ? 0 : bit.side) |
    (a.quiet === b.quiet ? 0 : bit.quiet) |
    (a.ready === b.ready ? 0 : bit.ready) |
    (a.leavingLeft === b.leavingLeft ? 0 : bit.leavingLeft) |
    (a.fadeIn === b.fadeIn ? 0 : bit.fadeIn) |
    (a.landing === b.landing ? 0 : bit.landing) |
    (a.stunned === b.stunned ? 0 : bit.stunned) |
    (a.locked === b.locked ? 0 : bit.locked)
  );
}

/** One literal, so that all have one shape, with no field kept apart from the object. */
function blankImage(id: string, slot: number, structure: number, extra: number): HeroImage {
  return {
    id,
    slot,
    structure,
    changed: 0,
    x: NaN,
    y: NaN,
    visit: 0,
    phase: 0,
    vx: NaN,
    vy: NaN,
    facing: 0,
    direction: 0,
    grounded: false,
    climbing: false,
    coyote: 0,
    jumpBuffer: 0,
    jumpHeld: false,
    pushed: false,
    countdown: 0,
    gate: '',
    side: '',
    quiet: false,
    ready: false,
    leavingLeft: 0,
    fadeIn: 0,
    landing: 0,
    stunned: false,
    locked: 0,
    name: '',
    cue: '',
    data: '',
    extra,
    numbers: NO_NUMBERS,
    numbersBefore: NO_NUMBERS,
    record: undefined,
  };
}
