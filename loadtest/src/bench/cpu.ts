import { readdirSync, readFileSync } from 'node:fs';

/**
 * Microseconds of CPU that each thread of these processes and their children has had, by its id.
 * Linux only: no other interface gives it for a database's processes, and to the microsecond.
 */
function threadTimes(pids: number[]): [string, number][] {
  return pids.flatMap((pid) => {
    try {
      return readdirSync(`/proc/${pid}/task`).flatMap((thread): [string, number][] => {
        const read = (file: string) => readFileSync(`/proc/${pid}/task/${thread}/${file}`, 'utf8');
        const children = read('children').split(' ').filter(Boolean).map(Number);
        return [[thread, parseInt(read('schedstat')) / 1000], ...threadTimes(children)];
      });
    } catch (error) {
      // A child may end while it is being read.
      if (!['ENOENT', 'ESRCH'].includes((error as { code?: string }).code ?? '')) throw error;
      return [];
    }
  });
}

/** Returns a function that gives the microseconds of CPU used since this call. */
export function watchCpu(pids: number[]): () => number {
  const before = new Map(threadTimes(pids));
  if (before.size === 0) throw new Error('the benchmark reads CPU time from /proc, as on Linux');
  return () => threadTimes(pids).reduce((sum, [id, us]) => sum + us - (before.get(id) ?? 0), 0);
}
