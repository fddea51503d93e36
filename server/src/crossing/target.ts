// The target's side of a crossing: it holds a place, and later takes the players in.
import { messageOf } from '#shared/errors';
import { CloseCode } from '#shared/protocol';
import { type Answer, type Call, type Refusal, refuse, type Traveller } from '../ports/calls.ts';
import { load, openPlayerData } from '../room/load.ts';
import type { Room } from '../room/room.ts';
import { LoadedPlayer } from '../sim/player.ts';
import type { Host } from './host.ts';
import { takeSpares } from './prelink.ts';

/** Step 0: a link with no hero. Near a seam it comes with a place, or with why there is none. */
export async function answerLink(
  host: Host,
  room: Room,
  { player, session, viewpoint, place, viewer, coming, dealt }: Call<'link'>,
): Promise<Answer<'link'>> {
  const { clock, limits, links, holds, crowd, saves, sim } = room;
  if (!sim) return refuse(room.unreadable ? 'unreadable-room' : 'missing');
  // A late call: the hero has got here since, and its link is not a spare's business.
  if (room.players.visitOf(player)) return refuse('busy');
  sim.start();
  const known = links.get(player);
  if (room.here.key !== undefined) {
    const barred = viewer ? vet(room, { travellers: [viewer], cause: 'gate' }) : refuse('private');
    if (barred) {
      answerUnlink(room, { type: 'unlink', player, session, code: CloseCode.spare });
      return barred;
    }
  }
  // One who only looks is not shown another copy just because this one has filled up.
  const looks = known?.viewpoint && viewpoint && !place;
  if (room.full && !holds.has(player) && !looks) return refuse('full');
  const others = known ? [] : links.spare.filter((link) => !link.viewpoint === !viewpoint);
  if (viewpoint && others.length >= limits.watchersPerRoom) return refuse('full');
  if (dealt) crowd.noteDealt();
  else if (!viewpoint && !known && crowd.isDealt) return refuse(coming ? 'crowded' : 'busy');
  const fits = !coming || crowd.expect(player, room.freePlaces);
  if (!viewpoint && others.length >= limits.spareLinksPerRoom) {
    return refuse(fits ? 'busy' : 'crowded');
  }
  const adds = place && place.node !== host.id && !holds.has(player);
  if (adds && !host.load.admits(1, false)) return refuse('node-full');

  const link = links.ensure(player, session);
  if (!link) return { ok: true };
  link.viewpoint = viewpoint;
  const refusal =
    !place || viewer ? undefined : vet(room, { travellers: [place.traveller], cause: 'gate' });
  const wall = saves.failing ? 'unavailable' : refusal?.reason;
  if (place && !wall) holds.keepEarly(player, clock.now() + limits.holdMs);
  else holds.dropEarly(player);
  return { ok: true, link: await links.invitation(link), wall, variant: sim.state.variant };
}

export function answerUnlink(
  { links, players, holds }: Room,
  { player, session, code }: Call<'unlink'>,
): Answer<'unlink'> {
  const link = links.get(player);
  if (link?.session !== session || players.visitOf(player) || holds.isFirm(player))
    return { ok: true };
  holds.dropEarly(player);
  // A ghost keeps its link until it has played out.
  if (code === CloseCode.spare && players.shown.has(player)) link.spareUntil = 0;
  else links.remove(link, code);
  return { ok: true };
}

/** Step 2: mints a single-use hold for the whole group, or for none of it. */
export async function answerHold(
  host: Host,
  room: Room,
  call: Call<'hold'>,
): Promise<Answer<'hold'>> {
  const { clock, limits, players, holds, links, saves } = room;
  const ids = call.travellers.map(({ id }) => id);
  let hold = holds.find(call.crossing, ids[0] ?? '');
  if (hold === undefined) {
    if (!room.sim) return refuse(room.unreadable ? 'unreadable-room' : 'missing');
    if (call.life !== undefined && call.life !== room.here.life) return refuse('missing');
    // It cannot be on its way while it is here: the call is late, or our own commit is unsettled.
    if (ids.some((id) => players.loaded.has(id))) return refuse('busy');
    if (saves.failing) return refuse('unavailable');
    const needed = ids.filter((id) => !holds.has(id)).length;
    if (needed > room.freePlaces) {
      // So that the next player's search can pass this copy by.
      if (saves.idle && saves.dirty) void saves.save();
      return refuse('full');
    }
    const { newcomer = false } = call;
    const adds = needed > 0 && (newcomer || call.node !== host.id);
    if (adds && !host.load.admits(needed, newcomer)) return refuse('node-full');
    const refusal = vet(room, call);
    if (refusal) return refusal;
    if (call.seam && room.sim.blocks(call.seam)) return refuse('blocked');
    host.load.add(needed);
    for (const id of ids) room.crowd.forget(id);
    if (room.here.key !== undefined) room.lifetime?.promise();
    hold = holds.mint(call.crossing, ids, clock.now() + limits.holdMs);
  }
  const invitations = call.travellers.map(async ({ id, session, online }) =>
    online ? ((await links.invitation(links.ensure(id, session))) ?? null) : null,
  );
  return { ok: true, hold, links: await Promise.all(invitations), life: room.here.life };
}

export function answerRelease(room: Room, call: Call<'release'>): Answer<'release'> {
  const freed = call.players.filter((player) => room.holds.redeem(call.hold, player));
  if (freed.length > 0 && room.here.key !== undefined) room.lifetime?.callOff();
  return { ok: true };
}

/** Asks the game, and before that whether this node can read the players at all: it may be older. */
export function vet(
  { game, sim }: Room,
  { travellers, cause }: Pick<Call<'hold'>, 'travellers' | 'cause'>,
): Refusal | undefined {
  let opened: Traveller[];
  try {
    opened = travellers.map((one) => ({ ...one, data: openPlayerData(game, one) }));
  } catch (error) {
    return refuse('unreadable', messageOf(error));
  }
  const reason = cause && sim?.admit(opened, cause);
  return reason === undefined ? undefined : refuse(reason);
}

/** Step 4: valid only against a pending hold, so a late or repeated call does nothing. */
export async function answerArrive(room: Room, call: Call<'arrive'>): Promise<Answer<'arrive'>> {
  const { links } = room;
  let whole = true;
  const arrived = call.arrivals.map(({ record, arrival, connected }) => {
    const player = room.holds.redeem(call.hold, record.id) && load(room, record);
    const hero = player instanceof LoadedPlayer && room.sim?.heroFor(record);
    if (!hero) {
      whole = false;
      return undefined;
    }
    // With the source's link gone, nobody could pass a seat on: the player is here, but offline.
    const stays = connected || arrival.seam || links.get(record.id)?.connection;
    if (!stays) return undefined;
    const link = links.ensure(record.id, record.session);
    if (!link) return undefined;
    takeSpares(room, link, arrival);
    room.appear(player, hero, arrival);
    // Its hero was lingering, and goes on with that here.
    if (!connected && arrival.seam) room.unlink(link, CloseCode.spare);
    return link;
  });
  if (!whole) return refuse('no-hold');
  const players = call.arrivals.map(({ record }) => record.id);
  room.log.info({ crossing: call.crossing, players }, 'arrived');
  const invitations = arrived.map(async (link) => (await links.invitation(link)) ?? null);
  return { ok: true, links: await Promise.all(invitations) };
}
