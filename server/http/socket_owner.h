/* Which user of this machine is at the other end of a loopback connection. */
#pragma once

#include <sys/types.h>

/* False if the kernel does not say, as when the peer has closed its socket. */
[[nodiscard]] bool find_peer_owner(int connection, uid_t *owner);
