/* The executable's commands. Each takes the arguments from its own name on, and returns the exit
 * status. */
#ifndef SERVER_COMMANDS_H
#define SERVER_COMMANDS_H

int command_serve(int argc, char **argv);
int command_health(int argc, char **argv);
int command_evaluate(int argc, char **argv);
int command_compare(int argc, char **argv);

#endif
