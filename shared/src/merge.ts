/**
 * `{ ...base, ...more }`, for what is made or read at every tick. In Node 20, a literal that starts
 * with a spread and then adds a field gets a hidden class of its own each time. That takes
 * microseconds, and slows down all the code that reads such objects.
 */
export function merge<A extends object, B extends object>(base: A, more: B): NoInfer<A & B> {
  return { ...NOTHING, ...base, ...more };
}

const NOTHING = {};
