// One process for every view, so that the server and the browser start once.

import "./play.js";
import "./think.js";
import "./learn.js";
import "./review.js";
import "./faults.js";
import "./site.js";
import "./own-game.js";
