package io.drover.memory;

import reactor.core.publisher.Mono;

/** Has a model follow an instruction about a text. */
public interface Summarizer {
    /** Empty if it gave no complete answer. */
    Mono<String> summarize(String model, String instruction, String text);
}
