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
    TRANSLATOR,
    LANGUAGE,
    CONVERT,
    MEANING,
    SUMMARISE,
    BRIEF,
    GIST,
    DOCUMENT,
    PROGRAMMING,
    PROGRAMMING_LANGUAGE,
    /** What a program prints when it fails. Unlike code, it can only be translated into a human language. */
    DIAGNOSTIC,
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
    /** Says how to answer, not what. */
    MANNER,
    EVERYDAY,
    /** Cancels the words after it: "don't translate". */
    NEGATION,
    /** Cancels the words before it, as Korean does. */
    RETRACTION;

    @SuppressWarnings("EnumOrdinal") // The order is part of the fingerprint that a weights file must match.
    long bit() {
        return 1L << ordinal();
    }

    static long setOf(Cue... cues) {
        long set = 0;
        for (Cue cue : cues) {
            set |= cue.bit();
        }
        return set;
    }

    boolean isIn(long cues) {
        return (cues & bit()) != 0;
    }
}
