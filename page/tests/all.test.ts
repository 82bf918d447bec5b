// One process runs every suite, so that they share one browser.

import "./lod";
import "./casting";
import "./walking";
import "./hud";
import "./entrance";
import "./play";
import "./panels";
import "./phone";
import "./together";
import "./travel";
import "./bodies";
import "./resources";
import "./levels";
import "./objects";
import "./headset";
import "./headset_panels";
import "./voice";
import "./fitting";
import "./scale";
import "./real_assets";
