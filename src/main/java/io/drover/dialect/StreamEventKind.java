package io.drover.dialect;

/** Classifies a stream event by what it says about the progress of the reply. */
public enum StreamEventKind {
    /**
     * A comment or a blank line. It proves only that the connection is open, since a proxy can send it for a dead
     * model.
     */
    FILLER,
    /** A signal from the provider that it is still working. */
    PING,
    /**
     * An event without content, such as the opening event. The caller does not need it if another target takes over.
     */
    FRAMING,
    CONTENT,
    /**
     * An event that says how the reply ended. It is held back until the terminal event, so that an interrupted stream
     * never looks finished.
     */
    CLOSING,
    /** A closing event that holds only token counts. */
    USAGE,
    TERMINAL,
    ERROR
}
