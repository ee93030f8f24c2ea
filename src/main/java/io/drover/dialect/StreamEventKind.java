package io.drover.dialect;

/** What an event means for the course of its stream. */
public enum StreamEventKind {
    /** A comment or a blank line: the connection is there, which a proxy can say for a dead model. */
    FILLER,
    /** The provider's own word that it is still working. */
    PING,
    /** Something that the caller can do without if another target takes over, such as the opening event. */
    FRAMING,
    CONTENT,
    /** Says how the reply ended. It is held until the terminal event, so that a cut stream never looks finished. */
    CLOSING,
    /** A closing event with nothing but token counts. */
    USAGE,
    TERMINAL,
    ERROR
}
