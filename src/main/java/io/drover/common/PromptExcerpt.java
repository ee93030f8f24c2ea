package io.drover.common;

/**
 * What a request is about, in a few of its words. Each is empty if the request has no such turn.
 *
 * @param opening what the user said before the model first spoke
 * @param latest what the user said last; a tool's result does not count
 * @param latestAt the place of that turn among all
 * @param inToolLoop whether the request ends in the results of tools
 */
public record PromptExcerpt(String opening, String latest, int latestAt, boolean inToolLoop) {}
