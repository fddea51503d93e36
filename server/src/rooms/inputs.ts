import { schema, t } from '@colyseus/schema';
import type { Input } from '#shared/movement/body';
import type { AnyGame } from '../game/define-game.ts';

export interface InputType {
  Frame: new () => Input;
  fields: number;
  /** What each number is clamped to. */
  ranges: Record<string, readonly [number, number]>;
}

/** The schema of an input frame: the four standard fields, then the game's own. */
export function inputType(own: AnyGame['inputs']): InputType {
  const all: NonNullable<AnyGame['inputs']> = {
    moveX: [-1, 1],
    moveY: [-1, 1],
    jump: 'button',
    interact: 'button',
    ...own,
  };
  const entries = Object.entries(all);
  const fields = entries.map(([name, kind]) => [name, kind === 'button' ? t.boolean() : t.int8()]);
  return {
    Frame: schema(Object.fromEntries(fields), 'Input') as unknown as InputType['Frame'],
    fields: entries.length,
    ranges: Object.fromEntries(
      entries.flatMap(([name, kind]) => (kind === 'button' ? [] : [[name, kind]])),
    ),
  };
}
