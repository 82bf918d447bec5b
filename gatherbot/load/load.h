// `gatherbot load`: many players on the public library, who check and measure what they receive.
#pragma once

// `words` are the arguments after the command. Returns the exit status.
int load_main(char *const *words);
