import { Router } from 'express';
import type { Node } from '../crossing/node/node.ts';
import type { Metrics } from './metrics.ts';

export function healthRoutes(node: Node, { registry }: Metrics): Router {
  const router = Router();
  router.get('/healthz', (_request, response) => response.json({ alive: true }));
  router.get('/readyz', (_request, response) => {
    const database = node.lease.healthy;
    const redis = node.peers?.connected ?? null;
    const { draining } = node;
    const ready = database && redis !== false && !draining;
    response.status(ready ? 200 : 503).json({ ready, database, redis, draining, node: node.id });
  });
  router.get('/metrics', async (_request, response) => {
    response.type(registry.contentType).send(await registry.metrics());
  });
  return router;
}
