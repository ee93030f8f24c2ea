package io.drover.routing.task;

/**
 * A sentence or line of a {@link PromptWindow}.
 *
 * @param cues the {@link Cue#bit}s of the clause's phrases, except those that are quoted or negated
 * @param openingCues the cues of the phrase with which the clause starts
 */
record Clause(int start, int end, long cues, long openingCues, char lastChar) {
    private static final long NAMES_A_TASK = Cue.setOf(Cue.TRANSLATE, Cue.SUMMARISE);
    private static final long SUGGESTS_A_TASK = Cue.setOf(Cue.GIST, Cue.EDIT, Cue.LANGUAGE);
    private static final long HINTS_AT_A_TASK =
            Cue.setOf(Cue.CONVERT, Cue.BRIEF, Cue.CALCULATE, Cue.PROGRAMMING, Cue.ANALYSE, Cue.PROSE, Cue.REPAIR);

    /** Returns whether the clause is a command, a request or a question. */
    boolean isRequestOrQuestion() {
        return isCommand() || lastChar == '?' || lastChar == '？' || Cue.QUESTION.isIn(openingCues);
    }

    /** Returns whether the clause clearly asks for something to be done with other text. */
    boolean isInstructionAboutText() {
        return (cues & (NAMES_A_TASK | SUGGESTS_A_TASK)) != 0
                || (isRequestOrQuestion() && (Cue.POINTER.isIn(cues) || endsWithColon()));
    }

    /**
     * Scores how much the clause resembles an instruction. The score only ranks the clauses of one
     * prompt.
     */
    int instructionScore() {
        // A bare "please" closes a prompt without saying what it is for.
        if (cues == Cue.REQUEST.bit() && end - start < 8) {
            return 0;
        }
        return (isCommand() ? 3 : isRequestOrQuestion() ? 2 : 0)
                + (Cue.POINTER.isIn(cues) ? 2 : 0)
                + ((cues & NAMES_A_TASK) != 0 ? 4 : (cues & SUGGESTS_A_TASK) != 0 ? 3 : 0)
                + ((cues & HINTS_AT_A_TASK) != 0 && (cues & NAMES_A_TASK) == 0 ? 1 : 0)
                + (endsWithColon() ? 1 : 0)
                - (Cue.SYNTAX.isIn(cues) ? 1 : 0)
                - (Cue.MANNER.isIn(cues) && !Cue.POINTER.isIn(cues) ? 4 : 0);
    }

    private boolean endsWithColon() {
        return lastChar == ':' || lastChar == '：';
    }

    private boolean isCommand() {
        return Cue.REQUEST.isIn(cues) || Cue.ORDER.isIn(openingCues);
    }
}
