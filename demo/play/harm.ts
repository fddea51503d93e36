import { type Entity, patrol } from 'waygate/server';
import type { Point } from 'waygate/shared';
import type { Lamplighter, Room, Thing } from './data.ts';
import { cue, notes, ticks } from './stagecraft.ts';

/** In tiles a second. */
const SPEED = { knockBack: 12, bounce: 14, crawler: 2, soot: 7 };
const GRACE_SECONDS = 1.5;
const STUN_SECONDS = 4;

const grace = notes(() => ({ until: 0 }));
const stun = notes(() => ({ until: 0 }));
const crawl = patrol(SPEED.crawler);

/** Takes a heart, and throws the hero clear. With the last one, it wakes at its bench. */
export function hurt(room: Room, player: Lamplighter, by: Point): void {
  if (room.ticks < grace(player).until) return;
  grace(player).until = room.ticks + ticks(GRACE_SECONDS);
  const hearts = Math.max(0, player.data.hearts - 1);
  room.update((edit) => (edit(player).hearts = hearts));
  cue(player, 'hurt', player.hero);
  const speed = SPEED.knockBack * room.scene.tile;
  if (hearts > 0) player.push(player.hero.x < by.x ? -speed : speed, -speed);
  else void room.travel(player, 'checkpoint');
}

/** Bounces a hero that is coming down on `entity`, and says whether it was. */
export function stomps(room: Room, player: Lamplighter, entity: Entity): boolean {
  const { vx, vy, y } = player.hero;
  if (vy <= 0 || y >= entity.y) return false;
  player.push(vx, -SPEED.bounce * room.scene.tile);
  return true;
}

export const crawler: Thing = {
  size: { width: 0.9, height: 0.6 },
  onTick({ room, entity }) {
    const stunned = room.ticks < stun(entity).until;
    if (entity.data.stunned !== stunned) entity.data = { stunned };
    if (!stunned) crawl({ entity });
  },
  onTouch({ room, player, entity }) {
    if (room.ticks < stun(entity).until) return;
    if (!stomps(room, player, entity)) return hurt(room, player, entity);
    stun(entity).until = room.ticks + ticks(STUN_SECONDS);
    cue(room, 'stomp', entity);
  },
};

export const soot: Thing = {
  size: { width: 0.6, height: 0.6 },
  onTick({ room, entity }) {
    const { space } = entity;
    if (space.moveY(entity, SPEED.soot * room.scene.tile * space.dt)) entity.remove();
  },
  onTouch({ room, player, entity }) {
    hurt(room, player, entity);
    entity.remove();
  },
};
