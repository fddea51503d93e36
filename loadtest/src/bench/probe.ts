// Loaded into each measured server, to report its live memory and to end it with the benchmark.
process.on('message', () => {
  // The second pass frees what the first one's finalizers let go of.
  gc?.();
  gc?.();
  const { heapUsed, external } = process.memoryUsage();
  process.send?.(heapUsed + external);
});
process.on('disconnect', () => process.exit());
