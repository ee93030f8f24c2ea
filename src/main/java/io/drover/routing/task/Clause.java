package io.drover.routing.task;

/**
 * A sentence or line of a {@link PromptWindow}.
 *
 * @param cues the {@link Cue#bit}s of its phrases, but for those quoted or negated
 * @param opening the cues of the phrase it starts with
 * @param last its last character
 */
record Clause(int start, int end, long cues, long opening, char last) {
    private static final long NAMES_A_TASK = Cue.setOf(Cue.TRANSLATE, Cue.SUMMARISE);
    private static final long SUGGESTS_A_TASK = Cue.setOf(Cue.GIST, Cue.EDIT, Cue.LANGUAGE);
    private static final long HINTS_AT_A_TASK =
            Cue.setOf(Cue.CONVERT, Cue.BRIEF, Cue.CALCULATE, Cue.PROGRAMMING, Cue.ANALYSE, Cue.PROSE, Cue.REPAIR);

    /** Whether it is an order, a request or a question. */
    boolean asks() {
        return orders() || last == '?' || last == '？' || Cue.QUESTION.in(opening);
    }

    /** Whether it plainly asks for something to be done with other text. */
    boolean directs() {
        return (cues & (NAMES_A_TASK | SUGGESTS_A_TASK)) != 0 || (asks() && (Cue.POINTER.in(cues) || introduces()));
    }

    /** Points for wording that is like an instruction's. They only rank the clauses of one prompt. */
    int points() {
        // A bare "please" closes a prompt without saying what it is for.
        if (cues == Cue.REQUEST.bit() && end - start < 8) {
            return 0;
        }
        return (orders() ? 3 : asks() ? 2 : 0)
                + (Cue.POINTER.in(cues) ? 2 : 0)
                + ((cues & NAMES_A_TASK) != 0 ? 4 : (cues & SUGGESTS_A_TASK) != 0 ? 3 : 0)
                + ((cues & HINTS_AT_A_TASK) != 0 && (cues & NAMES_A_TASK) == 0 ? 1 : 0)
                + (introduces() ? 1 : 0)
                - (Cue.SYNTAX.in(cues) ? 1 : 0)
                - (Cue.MANNER.in(cues) && !Cue.POINTER.in(cues) ? 4 : 0);
    }

    private boolean introduces() {
        return last == ':' || last == '：';
    }

    private boolean orders() {
        return Cue.REQUEST.in(cues) || Cue.ORDER.in(opening);
    }
}
