// One process runs every suite, so that they share one browser.

import "./lod";
import "./casting";
import "./hud";
import "./play";
import "./bodies";
import "./resources";
import "./headset";
import "./voice";
import "./fitting";
import "./scale";
import "./real_assets";
