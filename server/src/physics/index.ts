// waygate/physics: entities that Box2D moves. Nothing else imports this, or planck.
export { body, type BodyDefinition, travelled } from './body.ts';
