var tally = 0.75;

exports.bump = function bump(x) {
  tally += lab.probe(x); // HERE
  return tally;
};
