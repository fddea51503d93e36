export { startProxy } from '#loadtest/proxy';
