// The suites of the scene. They share one browser, and run beside those of interface.test.ts.

import "./lod";
import "./casting";
import "./walking";
import "./travel";
import "./bodies";
import "./resources";
import "./levels";
import "./objects";
import "./headset";
import "./fitting";
import "./scale";
import "./real_assets";
