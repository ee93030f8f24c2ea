package io.drover.capture;

import java.util.Locale;
import java.util.stream.Stream;

/** What became of a captured call's content. The labels are stored, and are values of a meter's tag. */
public enum CaptureState {
    KEPT("The content is kept."),
    TOO_LARGE("The content was not kept, because it is larger than capture.max-call-size or half of capture.max-size."),
    BUSY("The content was not kept, because the memory for content that waits to be written was full."),
    LOW_DISK("The content was not kept, because the disk was nearly full."),
    FAILED("The content was not kept, because it could not be read or written."),
    EVICTED("The content was removed early, to make room for newer calls within capture.max-size."),
    ERASED("The content was erased.");

    private final String explanation;

    CaptureState(String explanation) {
        this.explanation = explanation;
    }

    /** A label that only a later release knows reads as {@link #FAILED}. */
    static CaptureState ofLabel(String label) {
        return Stream.of(values())
                .filter(state -> state.label().equals(label))
                .findFirst()
                .orElse(FAILED);
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String explanation() {
        return explanation;
    }
}
