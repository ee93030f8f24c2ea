package io.drover.common;

/**
 * Short excerpts of a prompt, from which routing tells what a request is about. An excerpt is empty if the request has
 * no such turn.
 *
 * @param openingText what the user said before the model first spoke
 * @param latestText what the user said last, not counting the results of tools
 * @param latestTurnIndex the position of that last turn among all turns
 * @param inToolLoop whether the request ends in the results of tools
 */
public record PromptExcerpt(String openingText, String latestText, int latestTurnIndex, boolean inToolLoop) {}
