/** Drover as a client of MCP servers of either era: their handshakes, sessions, retries and timeouts. */
@NullMarked
package io.drover.mcp.upstream;

import org.jspecify.annotations.NullMarked;
