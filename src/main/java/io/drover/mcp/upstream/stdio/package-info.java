/** A command's standard input and output as the transport to an MCP server. */
@NullMarked
package io.drover.mcp.upstream.stdio;

import org.jspecify.annotations.NullMarked;
