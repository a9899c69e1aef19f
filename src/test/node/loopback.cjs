// Preloaded into every Node server that the tests start. Some would listen on all interfaces, so
// this binds them to loopback. It also announces the port, which lets a test ask for any free one.
const net = require('node:net');

const listen = net.Server.prototype.listen;
net.Server.prototype.listen = function (where, ...rest) {
  const port = Number((typeof where === 'object' ? where.port : where) || 0);
  this.once('listening', () => console.error(`loopback port ${this.address().port}`));
  return listen.call(this, port, '127.0.0.1', ...rest.filter((each) => typeof each === 'function'));
};
