// All that a game's panel may import. It is public, and docs/game-api.md lists each name.

export { art, h, range } from "./dom.js";
export { boldNumbers, button, cell, cellsOf, layer, parseCell, seatList, undo } from "./games/parts.js";
export { dim, picture } from "./lights.js";
export { allOf, say, sayCount } from "./words.js";
