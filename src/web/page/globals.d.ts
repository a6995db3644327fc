/** What the page offers to the scripts in each game's folder. */
declare const matchhall: typeof import("./games.js").gameApi;
