package io.drover.dialect.scan;

/**
 * The bounds that a request sets on its output, in the fields of its own dialect alone.
 *
 * @param cap for each answer; zero if there is none that a provider would surely obey
 * @param onlyOpenAiObeysCap whether the cap is in {@code max_completion_tokens}, which many other servers ignore
 * @param choices how many answers it asks for
 */
public record OutputLimit(long cap, boolean onlyOpenAiObeysCap, int choices) {}
