// Chooses the drawing for a game. One without a drawing of its own is shown as text.

import { h } from "../dom.js";
import { chessBoard } from "./chess.js";
import { crosswordBoard } from "./crossword.js";
import { graphBoard } from "./graph.js";
import { hexBoard } from "./hex.js";

const DRAWINGS = new Map([
  ["hex", hexBoard],
  ["chess", chessBoard],
  ["crossword", crosswordBoard],
  ["graph", graphBoard],
]);

/** @param {Showing} showing */
export function board(showing) {
  return (
    DRAWINGS.get(showing.scenery.board)?.(showing) ??
    h("pre.board", {}, showing.frames[showing.at].picture.text)
  );
}
