const part = require("part"); // HERE

function step(c, k) {
  c.w = part.bump(c.u);
}
