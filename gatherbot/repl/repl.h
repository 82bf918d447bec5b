// `gatherbot repl`: one player, driven by lines of JSON.
#pragma once

// `words` are the arguments after the command. Returns the exit status.
int repl_main(char *const *words);
