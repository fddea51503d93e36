// V8 is fast only while objects of one kind share one hidden class, their shape. These two see to
// that for what is made or read at every tick.

const NOTHING = {};

/**
 * `{ ...base, ...more }`. In Node 20, a literal that starts with a spread and then adds a field gets
 * a new shape each time. That takes microseconds, and slows down all code that reads such objects.
 */
export function merge<A extends object, B extends object>(base: A, more: B): NoInfer<A & B> {
  return { ...NOTHING, ...base, ...more };
}

/**
 * Give it a fraction in each field that may ever hold one. The first fraction in a field of whole
 * numbers changes the shape, and literals that have run by then go on making the old one, so that
 * every new object has to be converted. A shape lasts only while some object has it.
 */
export function keepShapeOf(specimen: object): void {
  keepShapeOf.specimens.push(specimen);
}
keepShapeOf.specimens = [] as object[];
