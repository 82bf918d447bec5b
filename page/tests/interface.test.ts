// The suites of the panels. They share one browser, and run beside those of world.test.ts, since
// each half often waits.

import "./hud";
import "./entrance";
import "./play";
import "./panels";
import "./phone";
import "./together";
import "./headset_panels";
import "./voice";
