package io.drover.routing.task;

/** A sentence or line of a {@link Window}, and the cues it holds outside quotation marks. */
record Clause(int start, int end, long cues, long opening) {}
