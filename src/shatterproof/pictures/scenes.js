
// An adversary that pictures/scenes.py has unfolded. Here it is only looked up.

// A label is text, or a state's vector.
const readLabel = (raw) => (Array.isArray(raw) ? raw.map(BigInt) : raw);
const readRows = (rows) => rows.map(([heading, label]) => [heading, readLabel(label)]);

function listedScene(game, number) {
  const scene = game.scenes[number];
  if (scene.member) return { given: [], member: () => scene.member.map((k) => game.pool[k]) };
  const [request, given] = [game.pool[scene.request], readRows(scene.given)];

  function meet(move) {
    const ways = game.pool[scene.ways[request.moves.map(String).indexOf(String(move))]];
    let chance = Math.random();
    const [, outcome, next] = ways.find(([odds]) => (chance -= odds) < 0) ?? ways.at(-1);
    if (outcome === null) return [null, listedScene(game, next)];
    const { rows, truth, ...rest } = game.pool[outcome];
    const own = [request.heading, move, readLabel(truth) ?? move];
    const round = { ...rest, rows: [...(scene.picked ? given : []), own, ...readRows(rows)] };
    return [round, listedScene(game, next)];
  }
  const suggestion = () => readLabel(request.moves[scene.best]);
  return { given, picked: scene.picked, request, meet, suggestion };
}
