import {
  type Client,
  ClientState,
  Room as ColyseusRoom,
  type InputAPI,
  matchMaker,
  ServerError,
  ErrorCode,
} from '@colyseus/core';
import type { WebSocket } from 'ws';
import type { Input } from '#shared/movement/body';
import { CloseCode, type Seat } from '#shared/protocol';
import { RoomState } from '#shared/state';
import type { Connection, Venue } from '../crossing/ports.ts';
import { copyOf, sceneOf } from '../crossing/records.ts';
import { closeLink, linkMessage, linkReady } from '../crossing/room/clients.ts';
import type { Link } from '../crossing/room/link.ts';
import type { Room } from '../crossing/room/room.ts';
import type { InputType } from './inputs.ts';
import { mirror } from './mirror.ts';

export interface VenueOptions {
  input: InputType;
  /** Host, port and path prefix. Without it, clients keep the address that they came by. */
  publicAddress: string | undefined;
  closed(code: CloseCode): void;
}

type Listing = Awaited<ReturnType<typeof matchMaker.handleCreateRoom>>;

/** The Colyseus side of an open room: seats, sockets and patches. It decides nothing. */
export class SceneRoom extends ColyseusRoom<{ state: RoomState }> {
  override autoDispose = false;
  readonly #links = new Map<Client, { link: Link; joinBy: number }>();
  #join: ((client: Client, ticket: number) => void) | undefined;
  #room: Room | undefined;

  host(room: Room, listing: Listing, options: VenueOptions): Venue {
    const { limits, clock } = room.node;
    this.#room = room;
    const where = { scene: sceneOf(room.key), copy: copyOf(room.key) };
    this.state = new RoomState({ ...where, variant: '', data: '{}' });
    this.seatReservationTimeout = limits.seatMs / 1000;
    const inputs: InputAPI<Input> = this.defineInput(options.input.Frame, {
      tickRate: room.game.rules.tickRate,
      bufferMaxSize: limits.bufferedFrames,
      sanitize: options.input.ranges,
    });
    this.#stopTimers();
    this.#listen(room);
    this.#join = (client, ticket) => {
      const link = room.links.connect(ticket, this.#connection(client, inputs, options));
      if (!link) throw new ServerError(ErrorCode.MATCHMAKE_EXPIRED, 'seat reservation expired.');
      this.#links.set(client, { link, joinBy: clock.now() + limits.joinMs });
    };
    return {
      reserveSeat: async (ticket): Promise<Seat> => {
        const { sessionId } = await matchMaker.reserveSeatFor(listing, { ticket });
        const { name, roomId, processId } = listing;
        const { publicAddress } = options;
        return { name, sessionId, roomId, processId, ...(publicAddress && { publicAddress }) };
      },
      publish: () => this.#publish(room),
      close: () => this.#close(),
    };
  }

  override onJoin(client: Client, { ticket }: { ticket: number }): void {
    this.#join?.(client, ticket);
  }

  override onLeave(client: Client): void {
    const link = this.#links.get(client)?.link;
    this.#links.delete(client);
    if (link && this.#room) closeLink(this.#room, link);
  }

  /** Without this, one throw in a handler ends every room in the process. */
  override onUncaughtException(err: Error, method: string): void {
    if (!(err.cause instanceof ServerError))
      this.#room?.log('error', { err, method }, 'a handler threw');
  }

  #close(): void {
    // Colyseus cannot withdraw a seat, and each unused one would keep the room and the process alive.
    const seats = this as unknown as Record<'_reservedSeats' | '_reservedSeatTimeouts', object>;
    for (const timer of Object.values(seats._reservedSeatTimeouts)) clearTimeout(timer);
    seats._reservedSeats = {};
    void this.disconnect(CloseCode.roomClosed);
  }

  /** The node ticks and patches all of its rooms from one timer. */
  #stopTimers(): void {
    // In this order: with no timestep ever set, a null patch rate starts a timer of its own.
    this.setTimestep(() => {});
    this.patchRate = null;
    this.setTimestep();
  }

  #listen(room: Room): void {
    this.onMessage('ready', (client) => {
      const link = this.#links.get(client)?.link;
      if (link && client.state === ClientState.JOINED) linkReady(room, link);
    });
    this.onMessage('game', (client, message: { type?: unknown; payload?: unknown } | undefined) => {
      const link = this.#links.get(client)?.link;
      if (!link) return;
      if (typeof message?.type === 'string') linkMessage(room, link, message.type, message.payload);
      else closeLink(room, link, CloseCode.malformed);
    });
  }

  #connection(client: Client, inputs: InputAPI<Input>, { closed }: VenueOptions): Connection {
    const frames = inputs.get(client.sessionId);
    return {
      send: (type, message) => client.send(type, message),
      close: (code) => {
        closed(code);
        this.kickClient(client.sessionId, code);
      },
      keepFrames(count) {
        while (frames.size > count) frames.next();
      },
      nextFrame: () => frames.next(),
    };
  }

  #publish(room: Room): void {
    const { limits, clock } = room.node;
    for (const [client, { link, joinBy }] of this.#links) {
      // Patches are deltas and cannot be skipped, so a client that stops reading has to go.
      if ((client.ref as WebSocket).bufferedAmount > limits.backlogBytes) {
        closeLink(room, link, CloseCode.backlog);
      } else if (client.state === ClientState.JOINING && clock.now() > joinBy) {
        closeLink(room, link, CloseCode.late);
      }
    }
    mirror(room, this.state);
    this.clock.tick();
    this.broadcastPatch();
  }
}
