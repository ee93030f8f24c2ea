package io.drover.routing.task;

/** A kind of phrase, listed in {@code cues.txt}. Training decides what each kind says about the task. */
enum Cue {
    REQUEST,
    /** A verb that gives an order when it opens a clause. */
    ORDER,
    QUESTION,
    /** Refers to pasted material. */
    POINTER,
    TRANSLATE,
    LANGUAGE,
    INTO_LANGUAGE,
    CONVERT,
    MEANING,
    SUMMARISE,
    BRIEF,
    GIST,
    DOCUMENT,
    PROGRAMMING,
    /** A word of programming that has an everyday sense as well. */
    TECHNICAL,
    REPAIR,
    SYNTAX,
    MATHEMATICS,
    CALCULATE,
    QUANTITY,
    ARITHMETIC,
    NOTATION,
    NUMBER,
    MAKE,
    PROSE,
    EDIT,
    ANALYSE,
    EXPLAIN,
    EVERYDAY,
    NEGATION;

    @SuppressWarnings("EnumOrdinal") // The order is part of the fingerprint that a weights file must match.
    long bit() {
        return 1L << ordinal();
    }

    boolean in(long cues) {
        return (cues & bit()) != 0;
    }
}
