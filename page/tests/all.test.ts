// One process runs every suite, so that they share one browser.

import "./lod";
import "./casting";
import "./hud";
import "./entrance";
import "./play";
import "./panels";
import "./phone";
import "./together";
import "./bodies";
import "./resources";
import "./headset";
import "./voice";
import "./fitting";
import "./scale";
import "./real_assets";
