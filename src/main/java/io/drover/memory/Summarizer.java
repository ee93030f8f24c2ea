package io.drover.memory;

import reactor.core.publisher.Mono;

/** Asks a model to summarise a text according to an instruction. */
public interface Summarizer {
    /** Returns the summary, or empty if the model gave no complete answer. */
    Mono<String> summarize(String model, String instruction, String text);
}
