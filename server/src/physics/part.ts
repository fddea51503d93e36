import { type Body, FrictionJoint } from 'planck';
import { type Solid, Solidity, solidOf } from '#shared/movement/solids';
import { boxAt, clamp, type Point } from '#shared/world/geometry';
import type { GameRoom } from '../game/api.ts';
import type { BodyEntity, BodyOptions } from '../game/physics.ts';
import { addBox, FRICTION, GRAZE, PIXELS_PER_METRE, toMetres, toPixels } from './boxes.ts';
import { FIXED } from './terrain.ts';
import { distance, Track } from './track.ts';

/** A track's drag, per second. Half a hero too much then moves a pulley at about 3 tiles a second. */
const DRAG = 4;
/** In tiles a second. */
const FASTEST_SLIDE = 6;
const PUSH_SPEED = 3;
/** A hero pushes with this many times its weight. */
const STRENGTH = 2;
/** In pixels: a body that barely moves is shown on a whole pixel if one is this near. */
const SNAP = 0.3;

/** One entity's body in a simulation. Its position is the entity's: the middle of its foot. */
export class Part {
  readonly entity: BodyEntity;
  readonly options: BodyOptions;
  readonly body: Body;
  readonly track: Track | undefined;
  /** The heroes that it carries. One astride two bodies counts half. */
  load = 0;
  readonly #home: Point;
  /** In metres. */
  readonly #tile: number;
  readonly #gravity: number;
  /** Where the entity was last put. */
  readonly #shown: Point;
  /** Before the last step. If gravity alone changed it, the body is falling, and is not pushed. */
  #speedY = 0;
  #falling = false;
  #strayed = false;
  #stillTicks = 0;

  constructor(frame: Body, entity: BodyEntity, options: BodyOptions) {
    const { scene, rules } = entity.space;
    const { mass = 1, slides } = options;
    const world = frame.getWorld();
    this.entity = entity;
    this.options = options;
    this.#home = { x: entity.x, y: entity.y };
    this.#tile = scene.tile / PIXELS_PER_METRE;
    this.#gravity = rules.tuning.gravity * this.#tile;
    this.#shown = { ...this.#home };
    const position = toMetres(this.#home);
    const motion = slides ? { linearDamping: DRAG } : { bullet: true };
    this.body = world.createDynamicBody({ position, fixedRotation: true, ...motion });
    addBox(
      this.body,
      boxAt({ x: 0, y: 0 }, entity),
      entity.solid === Solidity.top,
      slides && FIXED,
    );
    this.body.setMassData({ mass, center: { x: 0, y: 0 }, I: 0 });
    if (slides) {
      const by = { x: (slides.x ?? 0) * scene.tile, y: (slides.y ?? 0) * scene.tile };
      this.track = new Track(frame, this.body, this.#home, by);
      entity.data = { ...entity.data, track: { from: this.track.from, to: this.track.to } };
    } else if (rules.view === 'top-down') {
      const maxForce = FRICTION * mass * this.#gravity;
      world.createJoint(new FrictionJoint({ maxForce }, frame, this.body, position));
    }
  }

  /** As heroes meet it. */
  get solid(): Solid | undefined {
    return this.entity.solid ? solidOf(this.entity.id, this.entity) : undefined;
  }

  /** Takes up a move that is not its own: by the game, or by a hero in the way. True if any. */
  read(): boolean {
    const { entity, body } = this;
    const [sameX, sameY] = [entity.x === this.#shown.x, entity.y === this.#shown.y];
    if (sameX && sameY) return false;
    const { x, y } = body.getLinearVelocity();
    body.setLinearVelocity({ x: sameX ? x : 0, y: sameY ? y : 0 });
    body.setPosition(toMetres(entity));
    return true;
  }

  /** The last thing before a step. `push` is how many more heroes push one way than the other. */
  prepare(load: number, push: Point): void {
    this.load = load;
    const { body, track } = this;
    const { rules, dt } = this.entity.space;
    if (!track && rules.view === 'platformer') this.#stopAtLedge(dt);
    for (const axis of ['x', 'y'] as const) {
      const gives = track ? track.from[axis] !== track.to[axis] : !this.#falling;
      if (gives && push[axis] !== 0) this.#push(axis, push[axis], dt);
    }
    if (!body.isAwake()) return;
    body.applyForceToCenter({ x: 0, y: load * this.#gravity }, false);
    const most = this.#tile * (track ? FASTEST_SLIDE : rules.tuning.fallSpeed);
    const { x, y } = body.getLinearVelocity();
    const share = Math.min(1, most / Math.hypot(x, y) || 1);
    if (share < 1) body.setLinearVelocity({ x: x * share, y: y * share });
    this.#speedY = y * share;
  }

  /** Puts the entity where the body is. At rest that is a whole pixel, level with a floor. */
  write(): void {
    const { entity, body } = this;
    const { rules, dt } = entity.space;
    const at = toPixels(body.getPosition());
    const speed = body.getLinearVelocity();
    this.#falling =
      rules.view === 'platformer' && speed.y - this.#speedY > 0.9 * this.#gravity * dt;
    for (const axis of ['x', 'y'] as const) {
      let value = at[axis];
      const slow = Math.abs(speed[axis]) * dt * PIXELS_PER_METRE < SNAP / 4;
      if (slow && Math.abs(value - Math.round(value)) < SNAP) value = Math.round(value);
      value = this.track?.keep(axis, value) ?? value;
      if (value !== this.#shown[axis]) this.#stillTicks = 0;
      entity[axis] = value;
      this.#shown[axis] = value;
    }
  }

  /** Sends a loose body back to its marker if it is lost, or has been left. */
  review(room: GameRoom): void {
    const { entity } = this;
    const home = this.#home;
    const { scene, rules } = entity.space;
    const { returns } = this.options;
    if (this.track) return;
    // Falling from its marker to the floor is not straying.
    const off = rules.view === 'top-down' ? distance(entity, home) : Math.abs(entity.x - home.x);
    this.#strayed ||= off > 1;
    if (entity.y - entity.height < scene.height) {
      if (!returns || !this.#strayed) return;
      if (returns.unless?.({ room, entity })) this.#stillTicks = 0;
      if (++this.#stillTicks <= Math.max(1, returns.after * rules.tickRate)) return;
    }
    Object.assign(entity, home);
    this.body.setLinearVelocity({ x: 0, y: 0 });
    this.#strayed = false;
  }

  #push(axis: 'x' | 'y', heroes: number, dt: number): void {
    const way = Math.sign(heroes);
    const lacking = PUSH_SPEED * this.#tile - way * this.body.getLinearVelocity()[axis];
    const friction = this.track ? 0 : FRICTION * this.#gravity;
    const needed = this.body.getMass() * (lacking / dt + friction);
    const force = way * clamp(needed, 0, Math.abs(heroes) * STRENGTH * this.#gravity);
    this.body.applyForceToCenter({ x: 0, y: 0, [axis]: force }, true);
  }

  /** Stops at the very point where it loses the floor, or it would skip a hole that it just fits. */
  #stopAtLedge(dt: number): void {
    const { entity, body } = this;
    const { space } = entity;
    const { size } = space.scene.grid;
    const move = body.getLinearVelocity().x * dt * PIXELS_PER_METRE;
    const way = Math.sign(move);
    if (Math.abs(move) < SNAP) return;
    const rear = entity.x - (way * entity.width) / 2;
    const ahead = Math.ceil((way * rear) / size) * size - way * rear;
    const ledge = { x: Math.round(2 * (entity.x + way * ahead)) / 2, y: entity.y };
    if (ahead > Math.abs(move) + GRAZE || !space.onGround(entity) || space.onGround(ledge)) return;
    body.setPosition(toMetres(ledge));
    body.setLinearVelocity({ x: 0, y: 0 });
    this.#falling = true;
  }
}
