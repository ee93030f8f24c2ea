package io.drover.dialect.scan;

/**
 * The limits that a request sets on its output. Only the fields of the request's own dialect count.
 *
 * @param cap the maximum number of tokens in each answer; zero if there is no cap that a provider is sure to obey
 * @param largestRequestedCap the largest number in any field that some provider takes as a cap; zero if there is none
 * @param onlyOpenAiObeysCap whether the cap is in {@code max_completion_tokens}, which many other servers ignore
 * @param choices how many answers the request asks for
 */
public record OutputLimit(long cap, long largestRequestedCap, boolean onlyOpenAiObeysCap, int choices) {}
