/** Every bound of a load test. docs/load.md lists them. */
export const LOAD_LIMITS = {
  // Processes
  startMs: 60_000,
  stopMs: 20_000,
  /** Characters of a program's output that are kept, to explain a failure. */
  keptOutput: 4096,

  // Paths
  /** States that one search may visit. */
  searchStates: 60_000,
  /** States that a bot searches in one tick, so that the other bots keep their pace. */
  statesPerTick: 200,
  /** For each scene: goals whose paths are kept, and states kept for each goal. */
  cachedGoals: 64,
  cachedStates: 100_000,
};
