export default {
  roots: ['shared', 'server', 'client', 'loadtest', 'demo', 'scripts', 'deploy'].map(
    (part) => `<rootDir>/${part}`,
  ),
  testEnvironment: '<rootDir>/scripts/jest-environment.js',
  testSequencer: '<rootDir>/scripts/jest-sequencer.js',
  testMatch: ['**/*.test.ts'],
  extensionsToTreatAsEsm: ['.ts'],
  transform: { '\\.ts$': ['@swc/jest', { jsc: { target: 'es2022' } }] },
  modulePathIgnorePatterns: ['/fixtures/'],
  // Tests wait for events, so this only bounds a hang; it is generous for busy machines.
  testTimeout: 60_000,
  maxWorkers: 2,
};
