package io.drover.demo;

import java.util.List;

/** What a simulated model says, whatever it was asked. A word counts as a token. */
record SimulatedReply(String provider, String model, long inputTokens) {
    String text() {
        return "This is a simulated reply from " + model + " at " + provider
                + ". No real model was called, and nothing was spent.";
    }

    /** Joined, they are the text. */
    List<String> words() {
        return List.of(text().split("(?= )", -1));
    }

    long outputTokens() {
        return words().size();
    }

    long totalTokens() {
        return inputTokens + outputTokens();
    }
}
