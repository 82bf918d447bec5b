// One process runs every suite, so that they share one browser.

import "./lod";
import "./hud";
import "./play";
import "./bodies";
import "./resources";
import "./headset";
import "./fitting";
import "./scale";
import "./real_assets";
