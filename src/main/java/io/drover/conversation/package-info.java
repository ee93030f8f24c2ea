/** What every room shares: dialects, token usage and the closed list of failures. It uses nothing of ours. */
@NullMarked
package io.drover.conversation;

import org.jspecify.annotations.NullMarked;
