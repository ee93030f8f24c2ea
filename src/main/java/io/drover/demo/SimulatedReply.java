package io.drover.demo;

import io.drover.conversation.Usage;
import java.util.List;

/** The fixed reply that a simulated model gives to every prompt. Each word counts as one token. */
record SimulatedReply(String provider, String model, Usage input) {
    String text() {
        return "This is a simulated reply from " + model + " at " + provider
                + ". No real model was called, and nothing was spent.";
    }

    /**
     * Splits the text into words that keep their leading spaces, so that joining them restores the
     * text.
     */
    List<String> words() {
        return List.of(text().split("(?= )", -1));
    }

    long inputTokens() {
        return input.totalInput();
    }

    long outputTokens() {
        return words().size();
    }

    long totalTokens() {
        return inputTokens() + outputTokens();
    }
}
