// Old syntax only: this file has to parse on the versions that it turns away.
var version = process.versions.node.split('.').map(Number);
if (version[0] < 20 || (version[0] === 20 && version[1] < 19)) {
  console.error('waygate: needs Node.js 20.19 or newer, and this is ' + process.versions.node);
  process.exit(2);
}
