package io.drover.routing.task;

/**
 * A kind of phrase that hints at a prompt's task. The phrases are listed in {@code cues.txt}, and training decides what
 * each kind says about the task.
 */
enum CuePhraseKind {
    REQUEST,
    /** A verb that gives a command when it opens a clause. */
    ORDER,
    QUESTION,
    /** A phrase that refers to pasted text. */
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
    /** A programming term that also has an everyday meaning. */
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
    /** A phrase that says how to answer, not what to answer. */
    MANNER,
    EVERYDAY,
    /** A phrase that cancels the words after it, as in "don't translate". */
    NEGATION,
    /** A phrase that cancels the words before it, as negation does in Korean. */
    RETRACTION;

    @SuppressWarnings("EnumOrdinal") // The order is part of the fingerprint that a weights file must match.
    long bit() {
        return 1L << ordinal();
    }

    static long setOf(CuePhraseKind... cues) {
        long set = 0;
        for (CuePhraseKind cue : cues) {
            set |= cue.bit();
        }
        return set;
    }

    boolean isIn(long cues) {
        return (cues & bit()) != 0;
    }
}
