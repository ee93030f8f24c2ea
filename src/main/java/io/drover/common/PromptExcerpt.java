package io.drover.common;

/**
 * What a request is about, in a few of its words. Each is empty if the request has no such turn.
 *
 * @param openingText what the user said before the model first spoke
 * @param latestText what the user said last; a tool's result does not count
 * @param latestTurnIndex the place of that turn among all
 * @param inToolLoop whether the request ends in the results of tools
 */
public record PromptExcerpt(String openingText, String latestText, int latestTurnIndex, boolean inToolLoop) {}
